#include "tool/project/files.h"

#include "checks/sources.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <set>

namespace cuvet::project {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

FileKind kindOf(llvm::StringRef file) {
  // To gcc this one is C++, while Windows writes any in capitals.
  if (file.ends_with(".C"))
    return FileKind::Cxx;
  return llvm::StringSwitch<FileKind>(path::extension(file).lower())
      .Case(".c", FileKind::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++"}, FileKind::Cxx)
      .Case(".cu", FileKind::Cuda)
      .Cases({".h", ".hpp", ".hh", ".hxx"}, FileKind::Header)
      .Case(".cuh", FileKind::CudaHeader)
      .Default(FileKind::Other);
}

std::string join(llvm::StringRef folder, const llvm::Twine &name) {
  llvm::SmallString<256> result(folder);
  path::append(result, name);
  return result.str().str();
}

std::string absolute(llvm::StringRef file, llvm::StringRef base) {
  llvm::SmallString<256> full(path::is_absolute(file) ? file.str() : join(base, file));
  llvm::SmallString<256> real;
  if (fs::is_directory(full) && !fs::real_path(full, real))
    return real.str().str();
  if (!fs::make_absolute(full) && !fs::real_path(path::parent_path(full), real))
    return join(real, path::filename(full));
  path::remove_dots(full, /*remove_dot_dot=*/true);
  return full.str().str();
}

bool isUnder(llvm::StringRef file, llvm::StringRef folder) {
  return file.consume_front(folder.rtrim('/')) && (file.empty() || file.front() == '/');
}

std::string resourceDir() {
  return absolute("../lib/cuvet", path::parent_path(fs::getMainExecutable(nullptr, nullptr)));
}

llvm::Expected<std::string> readFile(llvm::StringRef file, size_t limit) {
  const Contents contents = readContents(file.str(), limit);
  if (!contents.error.empty())
    return llvm::createStringError(contents.error);
  llvm::StringRef text = contents.bytes;
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

bool isInstalled(llvm::StringRef file) {
  const auto isPackages = [](llvm::StringRef part) {
    return part == "site-packages" || part == "dist-packages" || part == "node_modules";
  };
  return isUnder(file, "/usr/include") || isUnder(file, "/usr/local/include") ||
         std::any_of(path::begin(file), path::end(file), isPackages);
}

bool isToolkit(llvm::StringRef includeDir) {
  // Look-alikes, such as the shims of HIP ports, have no crt/.
  return fs::exists(join(includeDir, "crt/host_defines.h"));
}

Listing listSources(llvm::StringRef root) {
  Listing listing;
  const bool withinPackage = isInstalled(absolute(root));
  const auto isForeign = [&](const std::string &folder) {
    return (!withinPackage && isInstalled(folder)) || isToolkit(folder) ||
           fs::exists(join(folder, "conda-meta"));
  };
  std::set<std::string> pending{absolute(root)};
  llvm::StringSet<> listed;
  while (!pending.empty()) {
    const std::string folder = std::move(pending.extract(pending.begin()).value());
    if (!listed.insert(folder).second)
      continue;
    std::error_code error;
    for (fs::directory_iterator it(folder, error), end; it != end && !error; it.increment(error)) {
      const llvm::StringRef name = path::filename(it->path());
      if (name.starts_with(".") || name == "CMakeFiles")
        continue;
      if (fs::is_directory(it->path())) {
        // A link to a folder above would bring in everything beside the root.
        if (std::string target = absolute(it->path());
            !isUnder(folder, target) && !isForeign(target))
          pending.insert(std::move(target));
      } else if (kindOf(name) != FileKind::Other && fs::is_regular_file(it->path())) {
        listing.files.push_back(it->path());
      }
    }
    if (error)
      listing.unreadableFolders.emplace_back(folder, error);
  }
  std::ranges::sort(listing.files);
  return listing;
}

} // namespace cuvet::project
