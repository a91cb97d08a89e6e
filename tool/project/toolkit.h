// Finds a CUDA toolkit's headers and their version, without running any of its programs.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet::project {

struct Toolkit {
  /// The folder of cuda_runtime.h first, with links resolved.
  std::vector<std::string> includeDirs;
  unsigned major = 0;
  unsigned minor = 0;
};

/// Where this machine may have a toolkit, best first.
std::vector<std::string> usualToolkitFolders();

/// The folder in which the compiler at `path` is installed.
std::string installationOf(llvm::StringRef path);

/// Tells a user with no toolkit how to get its headers. The last line is the command.
std::string adviceOnToolkit();

/// Remembers what it has seen, since every file of a project asks about the same folders.
class ToolkitFinder {
public:
  explicit ToolkitFinder(std::vector<std::string> usualFolders)
      : usualFolders(std::move(usualFolders)) {}

  /// The toolkit that is installed in `folder`, or whose include folder that is; else null.
  const Toolkit *at(const std::string &folder);

  /// The first toolkit among `preferred`, then among the usual folders.
  llvm::Expected<const Toolkit &> find(llvm::ArrayRef<std::string> preferred);

private:
  std::vector<std::string> usualFolders;
  llvm::StringMap<std::optional<Toolkit>> seen;
};

} // namespace cuvet::project
