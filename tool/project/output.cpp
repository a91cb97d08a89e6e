#include "tool/project/output.h"

#include "tool/project/files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/stat.h>
#include <unistd.h>

namespace cuvet::project {
namespace {
namespace fs = llvm::sys::fs;

bool isReplaceable(const std::string &file) {
  return !fs::is_symlink_file(file) && (!fs::exists(file) || fs::is_regular_file(file));
}

} // namespace

std::error_code writeTo(int descriptor, llvm::StringRef text) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  out << text;
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::error_code writeFile(const std::string &file, llvm::StringRef text, Readers readers) {
  const unsigned mode = readers == Readers::Owner ? 0600 : 0666 & ~fs::getUmask();
  if (!isReplaceable(file)) {
    int descriptor = -1;
    if (auto error = fs::openFileForWrite(file, descriptor, fs::CD_CreateAlways, fs::OF_None, mode))
      return error;
    const llvm::scope_exit closer([&] { close(descriptor); });
    return writeTo(descriptor, text);
  }
  llvm::SmallString<256> draft(file + ".XXXXXX");
  draft.c_str();
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0)
    return llvm::errnoAsErrorCode();
  const llvm::FileRemover remover(draft);
  // Some file systems have no modes.
  fchmod(descriptor, mode);
  std::error_code error = writeTo(descriptor, text);
  if (close(descriptor) != 0 && !error)
    error = llvm::errnoAsErrorCode();
  return error ? error : fs::rename(draft, file);
}

std::error_code checkWritable(const std::string &file) {
  if (fs::is_directory(file))
    return std::make_error_code(std::errc::is_a_directory);
  return isReplaceable(file)
             ? fs::access(llvm::sys::path::parent_path(absolute(file)), fs::AccessMode::Write)
             : std::error_code();
}

} // namespace cuvet::project
