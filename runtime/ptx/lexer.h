// Splits PTX text into tokens, which view it.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cuvet::ptx {

inline bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

inline bool isWordByte(char byte) {
  return isDigit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' ||
         byte == '$' || byte == '%' || byte == '.';
}

inline std::optional<uint64_t> integerOf(std::string_view word) {
  if (word.ends_with('U'))
    word.remove_suffix(1);
  int base = 10;
  if (word.starts_with("0x") || word.starts_with("0X")) {
    base = 16;
    word.remove_prefix(2);
  } else if (word.starts_with('0')) {
    base = 8;
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value, base);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

/// Tokens are words, strings and single marks. The token at the end is empty.
class Lexer {
public:
  explicit Lexer(std::string_view text) : rest(text) { take(); }

  std::string_view peek() const { return token; }

  std::string_view take() {
    taken = token;
    skipBlanks();
    token = rest.substr(0, tokenLength());
    rest.remove_prefix(token.size());
    return taken;
  }

  bool accept(std::string_view wanted) {
    if (token != wanted)
      return false;
    take();
    return true;
  }

  /// The text from `begin` to the end of the token that was taken last.
  std::string_view since(const char *begin) const { return {begin, std::max(begin, taken.end())}; }

  uint32_t takeNumber() { return static_cast<uint32_t>(integerOf(take()).value_or(0)); }

private:
  void skipPast(std::string_view mark) {
    const size_t found = rest.find(mark);
    rest.remove_prefix(found == std::string_view::npos ? rest.size() : found + mark.size());
  }

  void skipBlanks() {
    while (!rest.empty()) {
      if (rest.starts_with("//"))
        skipPast("\n");
      else if (rest.starts_with("/*"))
        skipPast("*/");
      else if (static_cast<unsigned char>(rest.front()) <= ' ')
        rest.remove_prefix(1);
      else
        return;
    }
  }

  size_t tokenLength() const {
    if (rest.starts_with('"'))
      return std::min(rest.find('"', 1), rest.size() - 1) + 1;
    size_t length = 0;
    while (length < rest.size()) {
      if (isWordByte(rest[length]))
        ++length;
      else if (rest.substr(length).starts_with("::"))
        length += 2;
      else
        break;
    }
    return std::max<size_t>(length, 1);
  }

  std::string_view rest;
  std::string_view token;
  std::string_view taken;
};

} // namespace cuvet::ptx
