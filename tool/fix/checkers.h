// Reads the definitions of a macro or function that takes a status, to tell what it does with it.
#pragma once

#include "tool/fix/body.h"
#include "tool/fix/callees.h"
#include "tool/fix/definitions.h"

namespace cuvet::fix {

/// The first two are set only where they are shown, and the others wherever they may hold.
struct Checker {
  /// For a success, it evaluates its argument once and does nothing else.
  bool transparent = false;
  /// It is transparent, and a failure ends the process.
  bool exits = false;
  bool throws = false;
  /// By `return`, `goto`, `break` or `continue`, in the function that uses it.
  bool jumps = false;
  /// It calls a function with internal linkage, which a compiler warns of once nothing uses it.
  bool internal = false;
  /// The variables that it declares around its argument.
  llvm::StringSet<> variables;
};

/// Keeps references to its arguments.
class Checkers {
public:
  Checkers(Definitions &definitions, const Callees &callees)
      : definitions(definitions), callees(callees) {}

  /// What `name(status)` does in `file`.
  const Checker &describe(const std::string &file, llvm::StringRef name);

  /// Whether the library's function at the token `call` is called in a checker that exits.
  bool failureExits(const Body &body, size_t call);

  /// Whether `name` can stand around a call: it captures none of the call's names, and the function
  /// allows its way of leaving.
  bool fits(llvm::StringRef name, const Body &body, Range call);

private:
  class Reader;

  const Checker &describe(const std::string &file, llvm::StringRef name, size_t arguments,
                          int depth);

  Definitions &definitions;
  const Callees &callees;
  std::map<std::tuple<std::string, std::string, size_t, int>, Checker> known;
  std::optional<bool> survivesExit;
};

} // namespace cuvet::fix
