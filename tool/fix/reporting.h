// Tells whether code only reports an error, and so is sure to reach the statement after it.
//
// A constructor, a destructor, a conversion or an operator runs with no call in the text. So only
// plain values may appear: numbers, statuses, strings and the standard streams.
#pragma once

#include "tool/fix/definitions.h"

namespace cuvet::fix {

/// Follows the user's macros and functions that `file` sees. Keeps references to its arguments.
class Reporting {
public:
  Reporting(Definitions &definitions, const std::string &file, const Definition &code,
            int depth = 0)
      : definitions(definitions), file(file), code(code), tokens(*code.tokens), depth(depth) {}

  /// Whether `part` of the body prints plain values and does nothing else. Any other call might
  /// throw, jump or end the thread.
  bool onlyReports(Range part) const;
  /// Whether it takes and returns plain values, and applies none of the user's operators.
  bool hasPlainValues() const;

private:
  bool isPlainType(size_t at) const;
  bool isParameter(llvm::StringRef name) const;
  bool declaresPlainValue(size_t name) const;
  bool isPlainValue(size_t at) const;
  bool nameOnlyReports(size_t at) const;

  Definitions &definitions;
  const std::string &file;
  const Definition &code;
  const Tokens &tokens;
  const int depth;
};

} // namespace cuvet::fix
