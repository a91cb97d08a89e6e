// The statements and blocks of the function around a token, as they are written.
//
// The text, unlike one parse of it, holds every instantiation and every arm of an #if, and an edit
// has to be right for all of them. Where the structure is not recognised, nothing dominates.
#pragma once

#include "tool/fix/code.h"

namespace cuvet::fix {

/// Keeps a reference to its code.
class Body {
public:
  /// Of the innermost function, lambda or handler. Empty if its braces do not pair up.
  Body(const Code &code, size_t token);

  const Code &code;
  const Tokens &tokens;
  /// Between the braces, and the declaration before them.
  Range range;
  Range head;

  /// The first token of the statement around `token`, with any `if (...)` or label before it. In
  /// parentheses, the first token after the opening one.
  size_t startOfStatement(size_t token) const;
  /// Whether `expression` and a semicolon are a whole statement, so that its value is dropped.
  bool isStatement(Range expression) const;
  /// Whether every path to `later` has evaluated `earlier`.
  bool dominates(size_t earlier, size_t later) const;
  /// Whether no path leads from `later` back to `earlier` but by way of `start`, which dominates
  /// it.
  bool onlyFollows(size_t earlier, size_t later, size_t start) const;
  /// Whether `goto` could enter `part`.
  bool hasLabel(Range part) const;

  /// Whether it is a destructor, or is declared not to throw.
  bool forbidsExceptions() const;
  /// What stands before its opening brace, and before each bracket around that.
  std::vector<Range> heads() const;
  /// Whether it has no directive in it, and is not in the arguments of a macro or function.
  bool isPlain() const;

private:
  bool opensBlock(size_t brace) const;
  bool endsControlClause(size_t token) const;
  bool endsInitializer(size_t token) const;
  bool endsLabel(size_t token) const;
  bool isUnconditional(size_t token) const;
};

} // namespace cuvet::fix
