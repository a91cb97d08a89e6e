// Splits code that has no comments or literals into tokens, and pairs its brackets.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace cuvet::fix {

/// The tokens from `begin` up to `end`, by index.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool contains(size_t index) const { return begin <= index && index < end; }
  bool operator==(const Range &) const = default;
};

using Words = llvm::ArrayRef<llvm::StringRef>;

bool isIdentifier(llvm::StringRef token);

/// Refers to its text.
class Tokens {
public:
  static constexpr size_t kNone = -1;

  explicit Tokens(llvm::StringRef text);

  Range all() const { return {0, tokens.size()}; }
  /// Empty for an index out of range, so that neighbours can be read without a test.
  llvm::StringRef operator[](size_t index) const {
    return index < tokens.size() ? tokens[index].text : "";
  }
  bool is(size_t index, Words words) const;
  /// The first of `words` in `range`, or its end.
  size_t find(Range range, Words words) const;
  bool has(Range range, Words words) const { return find(range, words) != range.end; }

  /// Whether a name after this token may be one that is being declared.
  bool endsType(size_t index) const;

  size_t offsetOf(size_t index) const { return tokens[index].text.data() - text.data(); }
  /// The first token that starts at or after an offset.
  size_t indexAt(size_t offset) const;

  /// The other bracket of a pair, and the innermost opening bracket around a token.
  size_t partnerOf(size_t index) const;
  size_t parentOf(size_t index) const;
  /// What stands between an opening bracket and its partner. Empty if it has none.
  Range inside(size_t opener) const;

  /// The call of a name, with the `::` or `std::` before it.
  Range wholeCall(size_t name) const;
  /// The name of the innermost call that has a token among its arguments.
  size_t calleeAround(size_t index) const;

  /// Splits at each `separator` that is in no bracket. An empty range has no parts.
  std::vector<Range> split(Range range, llvm::StringRef separator) const;
  Range withoutParentheses(Range range) const;
  /// Also without the casts to an address in front. Any other may call the user's code.
  Range withoutCasts(Range range) const;

private:
  struct Token {
    llvm::StringRef text;
    size_t parent = kNone;
    size_t partner = kNone;
  };

  llvm::StringRef text;
  std::vector<Token> tokens;
};

} // namespace cuvet::fix
