// Tells code from comments and literals in C++ text, with no preprocessor and no Clang.
#pragma once

#include <string>
#include <string_view>

namespace cuvet {

/// Two copies of a text with the same offsets and line ends, and blanks for all that is left out.
struct Layers {
  std::string code; ///< Of a literal, only the quotes.
  std::string comments;
};

Layers separate(std::string_view text);

bool isIdentifierLetter(char letter);

/// The identifier that ends at `end`. May be empty.
std::string_view identifierBefore(std::string_view text, size_t end);

} // namespace cuvet
