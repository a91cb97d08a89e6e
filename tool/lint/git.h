// Runs git on a repository that is not trusted.
//
// Its configuration can name programs: filters, diff drivers, a file monitor, a transport. Callers
// use only commands that do not read files of the work tree, and the rest is turned off here.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace cuvet::lint {

struct Git {
  std::string folder;
  /// A hook's environment names the repository that runs it, which a submodule is not.
  bool isSubmodule = false;

  /// Gives the command's output. The error has the first line of its complaint.
  llvm::Expected<std::string> run(llvm::ArrayRef<llvm::StringRef> command,
                                  llvm::StringRef input = "") const;
};

} // namespace cuvet::lint
