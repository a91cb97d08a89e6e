// Remembers what constexpr functions of integers return. Clang runs one anew at each call, and
// the instances of a tuned kernel ask the same long tables thousands of times.
#pragma once

#include "llvm/ADT/APSInt.h"

#include <map>
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace cuvet::frontend {

/// Serves the parse on this thread for as long as it lives, Clang's initializers included.
class ConstantCalls {
public:
  ConstantCalls();
  ConstantCalls(const ConstantCalls &) = delete;
  ~ConstantCalls();

  /// Nothing unless it is such a call, and a constant expression. `required` says whether the
  /// language needs a constant there, which a function can ask.
  static std::optional<llvm::APSInt> valueOf(const clang::CallExpr *call,
                                             const clang::ASTContext &context, bool required);

private:
  using Key = std::tuple<const clang::FunctionDecl *, bool, std::vector<int64_t>>;
  std::map<Key, llvm::APSInt> known;
};

} // namespace cuvet::frontend
