// What the text of one function shows about an operand on every path.
//
// A finding may hold on one path, for one caller or in one configuration, and an edit changes them
// all. So only the function's own variables are known here.
#pragma once

#include "checks/facts.h"
#include "tool/fix/checkers.h"

namespace cuvet::fix {

/// Keeps references to its arguments.
class Locals {
public:
  Locals(const Body &body, Definitions &definitions, Checkers &checkers, Callees &callees)
      : body(body), tokens(body.tokens), definitions(definitions), checkers(checkers),
        callees(callees) {}

  /// Whether the function runs as it is written, and only on the host.
  bool isPlainHostCode() const;
  /// Where `operand` points on every path. Unknown unless that is shown.
  Space spaceOf(Range operand) const;
  /// The same for a variable that holds just what its one allocation gave.
  Space allocationOf(size_t variable) const;
  /// Whether a variable has one type in every instantiation and under any #if.
  bool hasFixedType(size_t variable) const;
  /// Whether `name` is a variable on the device here, under any #if, and nothing may hide it.
  bool isSymbol(llvm::StringRef name) const;

private:
  struct Declaration {
    size_t name = 0;
    Range type; ///< With the stars, if it is the first of its statement.
    bool isParameter = false;
  };

  std::vector<size_t> mentionsOf(llvm::StringRef name) const;
  std::optional<Declaration> declarationAt(size_t name) const;
  /// In any form, such as a loop's variable or a structured binding.
  bool mayDeclare(size_t mention) const;
  /// Of the variable that a token names, if it is in host memory and has no `&`.
  std::optional<Declaration> declarationOf(size_t variable) const;
  /// Whether it is written as a pointer or a number. The name of any other type may hide a
  /// reference.
  bool isScalar(const Declaration &declaration) const;
  bool isOnlyRead(size_t mention) const;
  Range valueAssignedAt(size_t mention) const;
  bool isLibraryCall(size_t name) const;
  Space allocationAt(size_t mention) const;

  const Body &body;
  const Tokens &tokens;
  Definitions &definitions;
  Checkers &checkers;
  Callees &callees;
};

} // namespace cuvet::fix
