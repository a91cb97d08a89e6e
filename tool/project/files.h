// Paths, and reading and listing files.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cuvet::project {

/// What a file's extension says that it is.
enum class FileKind : std::uint8_t { Other, C, Cxx, Cuda, Header, CudaHeader };
FileKind kindOf(llvm::StringRef path);
inline bool isHeader(FileKind kind) {
  return kind == FileKind::Header || kind == FileKind::CudaHeader;
}

std::string join(llvm::StringRef folder, const llvm::Twine &name);

/// `path` as seen from `base`, or from the current folder if that is empty, with every link
/// resolved but a file's own: its includes are relative to the link.
std::string absolute(llvm::StringRef path, llvm::StringRef base = "");

/// Whether `path` is `folder` or lies below it. Both are absolute.
bool isUnder(llvm::StringRef path, llvm::StringRef folder);

/// lib/cuvet, beside the running program's folder. It holds include/ and dialect/.
std::string resourceDir();

constexpr size_t kLargestFile = size_t{512} << 20U;

/// A regular file's text, without a byte order mark.
llvm::Expected<std::string> readFile(llvm::StringRef path, size_t limit = kLargestFile);

/// Whether `path` is in what a package manager has installed, and so is nobody's own code.
bool isInstalled(llvm::StringRef path);

/// Whether a folder holds the headers of a CUDA toolkit.
bool isToolkit(llvm::StringRef includeDir);

struct Listing {
  std::vector<std::string> files; ///< Sorted.
  std::vector<std::pair<std::string, std::error_code>> unreadableFolders;
};

/// The sources and headers below `folder`. Hidden folders, CMake's own, installed packages and
/// toolkits are left out, and a folder that several links lead to is listed once.
Listing listSources(llvm::StringRef folder);

} // namespace cuvet::project
