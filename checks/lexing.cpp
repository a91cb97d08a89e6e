#include "checks/lexing.h"

#include <algorithm>

namespace cuvet {
namespace {

bool endsLine(char letter) { return letter == '\n' || letter == '\r'; }

/// The offset of the next `closer` or end of line that no backslash escapes.
size_t findUnescaped(std::string_view text, size_t at, char closer) {
  for (; at < text.size() && text[at] != closer && !endsLine(text[at]); ++at)
    if (text[at] == '\\')
      at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  return std::min(at, text.size());
}

size_t endOf(std::string_view text, size_t at, std::string_view closer) {
  const size_t found = text.find(closer, at);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

/// The offset of the quote that closes the one at `at`, or `at` if that is a digit separator.
size_t closingQuote(std::string_view text, size_t at) {
  const std::string_view prefix = identifierBefore(text, at);
  if (text[at] == '\'' && !prefix.empty() && prefix != "u8" &&
      prefix.find_first_not_of("LuU") != std::string_view::npos)
    return at;
  if (text[at] != '"' || !prefix.ends_with('R') ||
      prefix.find_first_not_of("RLuU8") != std::string_view::npos)
    return findUnescaped(text, at + 1, text[at]);
  const std::string_view rest = text.substr(at + 1, 16);
  return endOf(text, at + 1, ")" + std::string(rest.substr(0, rest.find('('))) + '"') - 1;
}

} // namespace

bool isIdentifierLetter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

std::string_view identifierBefore(std::string_view text, size_t end) {
  size_t begin = end;
  while (begin > 0 && isIdentifierLetter(text[begin - 1]))
    --begin;
  return text.substr(begin, end - begin);
}

Layers separate(std::string_view text) {
  std::string blank(text);
  std::ranges::replace_if(blank, [](char letter) { return !endsLine(letter); }, ' ');
  Layers layers{blank, blank};
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      const size_t end = rest[1] == '/' ? findUnescaped(text, at, '\n') : endOf(text, at + 2, "*/");
      layers.comments.replace(at, end - at, rest.substr(0, end - at));
      at = end;
      continue;
    }
    layers.code[at] = text[at];
    if (rest.front() == '"' || rest.front() == '\'')
      if (at = closingQuote(text, at); at < text.size())
        layers.code[at] = text[at];
    ++at;
  }
  return layers;
}

} // namespace cuvet
