// Finds the headers that a file opens with, which are all that the user's code can share with other
// files: a header of the user's means the same in each only if nothing but other headers precedes
// it.
//
// A header that itself opens with includes is looked into, so `a.cu`, which includes "a.h", which
// includes "common.h", has the openings ("common.h") and ("a.h").
#pragma once

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuvet::frontend {

struct Opening {
  /// The operands of the #includes that read the same: <name> for a library, and "/path" for a
  /// header of the user's. The last is the user's.
  std::vector<std::string> includes;
  /// How many tokens the user's files have had up to here.
  unsigned tokens = 0;
  /// Stands for the text of the user's headers that were read.
  std::uint64_t contents = 0;
};

/// How `Opening::includes` has a header of the user's.
std::string operandOf(llvm::StringRef path);

/// Tells of each opening as it ends. Those that reach into an unsaved buffer are left out.
void watchOpenings(clang::Preprocessor &preprocessor, std::vector<std::string> unsaved,
                   llvm::unique_function<void(const Opening &)> found);

} // namespace cuvet::frontend
