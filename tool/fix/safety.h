// Decides whether an edit of a faulty call is safe.
//
// It is where no run gets past the fault today: the call is wrong on every path, and either its
// failure ends the process or the call itself corrupts the heap. A program that can go on after the
// failure may rely on it, as a probe or a test of errors does. What is not shown is unsafe.
#pragma once

#include "checks/api.h"
#include "tool/fix/checkers.h"
#include "tool/fix/locals.h"

namespace cuvet::fix {

/// Each question takes the tokens that a finding underlines. Keeps references to its arguments.
class Safety {
public:
  Safety(const Body &body, Definitions &definitions, Checkers &checkers, Callees &callees)
      : body(body), tokens(body.tokens), definitions(definitions), checkers(checkers),
        locals(body, definitions, checkers, callees) {}

  /// Of passing a pointer in place of its address.
  bool ofAddress(Range operand) const;
  /// Of passing a symbol in place of its address or its name.
  bool ofSymbol(Range operand, llvm::StringRef symbol) const;
  /// Of a copy's kind made to agree with its operands.
  bool ofKind(Range kind) const;
  /// Of calling `right` in place of the function or operator at the token `wrong`.
  bool ofRelease(size_t wrong, Range operand, llvm::StringRef right) const;

private:
  /// A call of the API table.
  struct ApiCall {
    const Api *api = nullptr;
    std::vector<Range> arguments;
    size_t blamed = 0; ///< The argument that the finding underlines.

    Range argument(Role role) const;
  };

  bool failureExits(size_t call) const;
  /// The call that has `argument`, if its failure ends the process.
  std::optional<ApiCall> fatalCallOf(Range argument) const;
  /// The destination and the source, by the kind as it is written.
  std::array<std::optional<OperandSlot>, 2> slotsOf(const ApiCall &call) const;
  Space spaceOf(const ApiCall &call, OperandSlot slot) const;
  /// Whether pageable memory is taken for the device's. The reverse mistake often works.
  bool isOnWrongSide(const ApiCall &call, OperandSlot slot) const;
  bool cannotBeOnePointer(Range size) const;
  bool canSpare(size_t checker) const;

  const Body &body;
  const Tokens &tokens;
  Definitions &definitions;
  Checkers &checkers;
  const Locals locals;
};

} // namespace cuvet::fix
