// Keeps users' text from acting on whatever shows it: a terminal, an editor or a CI runner.
//
// That rules out control characters other than the tab, Unicode's line separators and bidirectional
// controls, and "##[" and "##vso[", which GitHub's and Azure's runners obey anywhere in a line.
#include "checks/report.h"
#include "checks/wording.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

namespace cuvet {
namespace {

struct Character {
  char32_t code = 0;
  size_t length = 1;
};

/// A byte that starts no UTF-8 sequence is taken for Latin-1.
Character firstOf(std::string_view text) {
  const unsigned char lead = text.front();
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size())
    return {lead};
  char32_t code = lead & (0x7fU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80)
      return {lead};
    code = code << 6 | (byte & 0x3f);
  }
  return {code, length};
}

bool isControl(char32_t code) {
  constexpr std::array<std::array<char32_t, 2>, 6> kRanges{{{0, 0x1f},
                                                            {0x7f, 0x9f},
                                                            {0x61c, 0x61c},
                                                            {0x200e, 0x200f},
                                                            {0x2028, 0x202e},
                                                            {0x2066, 0x2069}}};
  return code != '\t' && std::ranges::any_of(kRanges, [&](const auto &range) {
           return range[0] <= code && code <= range[1];
         });
}

template <class Replace> std::string replaceUnsafe(std::string_view text, Replace replace) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [code, length] = firstOf(text);
    if (isControl(code) || (code == '[' && (result.ends_with("##") || result.ends_with("##vso"))))
      result += replace(code);
    else
      result += text.substr(0, length);
    text.remove_prefix(length);
  }
  return result;
}

} // namespace

std::string printable(std::string_view text) {
  return replaceUnsafe(text, [](char32_t) { return '?'; });
}

std::string printableJson(std::string_view document) {
  return replaceUnsafe(document, [](char32_t code) -> std::string {
    // A string has its own escaped already.
    if (code == '\n')
      return "\n";
    std::array<char, 8> escape{};
    std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(code));
    return escape.data();
  });
}

} // namespace cuvet
