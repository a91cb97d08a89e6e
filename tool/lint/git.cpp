#include "tool/lint/git.h"

#include "checks/sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

namespace cuvet::lint {
namespace {
namespace fs = llvm::sys::fs;

constexpr size_t kMaxOutputBytes = size_t{4} << 30;

std::vector<llvm::StringRef> environmentFor(const Git &git) {
  // A partial clone would otherwise fetch what it lacks, by a transport that it names itself.
  std::vector<llvm::StringRef> variables{"GIT_ALLOW_PROTOCOL="};
  constexpr llvm::StringRef kRepository[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR",
                                             "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"};
  for (char **variable = environ; *variable; ++variable)
    if (const llvm::StringRef name = llvm::StringRef(*variable).split('=').first;
        name != "GIT_ALLOW_PROTOCOL" && !(git.isSubmodule && llvm::is_contained(kRepository, name)))
      variables.emplace_back(*variable);
  return variables;
}

} // namespace

llvm::Expected<std::string> Git::run(llvm::ArrayRef<llvm::StringRef> command,
                                     llvm::StringRef input) const {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return llvm::createStringError("--diff needs git, which is not on PATH");
  std::vector<llvm::StringRef> arguments{*program, "-C", folder, "-c", "core.fsmonitor=false"};
  llvm::append_range(arguments, command);

  std::array<llvm::SmallString<128>, 3> streams;
  std::array<llvm::FileRemover, 3> removers;
  for (auto [stream, remover] : llvm::zip(streams, removers)) {
    if (const std::error_code error = fs::createTemporaryFile("cuvet", "", stream))
      return llvm::createStringError("cannot make a temporary file: " + error.message());
    remover.setFile(stream);
    std::ignore = fs::setPermissions(stream, fs::owner_read | fs::owner_write);
  }
  if (const std::error_code error = llvm::sys::writeFileWithEncoding(streams[0], input))
    return llvm::createFileError(streams[0], error);
  const int status = llvm::sys::ExecuteAndWait(*program, arguments, environmentFor(*this),
                                               {streams[0], streams[1], streams[2]});
  Contents output = readContents(streams[status == 0 ? 1 : 2].c_str(), kMaxOutputBytes);
  if (status == 0 && output.error.empty())
    return std::move(output.bytes);
  return llvm::createStringError("git " + command.front() + ": " +
                                 llvm::StringRef(output.bytes + output.error).split('\n').first);
}

} // namespace cuvet::lint
