#include "tool/fix/tokens.h"

#include "checks/lexing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace cuvet::fix {
namespace {

constexpr llvm::StringLiteral kOpeners = "([{";
constexpr llvm::StringLiteral kClosers = ")]}";

llvm::StringRef firstToken(llvm::StringRef text) {
  static constexpr llvm::StringLiteral kPairs[] = {"::", "->", "==", "!=", "<=", ">=", "&&",
                                                   "||", "++", "--", "+=", "-=", "##"};
  if (isIdentifierLetter(text.front()))
    return text.take_while(isIdentifierLetter);
  return text.take_front(llvm::is_contained(kPairs, text.take_front(2)) ? 2 : 1);
}

} // namespace

bool isIdentifier(llvm::StringRef token) {
  return !token.empty() && isIdentifierLetter(token.front()) && !llvm::isDigit(token.front());
}

Tokens::Tokens(llvm::StringRef text) : text(text) {
  size_t open = kNone;
  for (llvm::StringRef rest = text.ltrim(); !rest.empty();
       rest = rest.drop_front(tokens.back().text.size()).ltrim()) {
    Token token{firstToken(rest), open};
    if (const size_t kind = kClosers.find(rest.front());
        kind != llvm::StringRef::npos && open != kNone &&
        tokens[open].text.front() == kOpeners[kind]) {
      tokens[open].partner = tokens.size();
      token.partner = open;
      token.parent = open = tokens[open].parent;
    } else if (kOpeners.contains(rest.front())) {
      open = tokens.size();
    }
    tokens.push_back(token);
  }
}

bool Tokens::is(size_t index, Words words) const {
  return llvm::is_contained(words, (*this)[index]);
}

size_t Tokens::find(Range range, Words words) const {
  for (size_t index = range.begin; index < range.end; ++index)
    if (is(index, words))
      return index;
  return range.end;
}

bool Tokens::endsType(size_t index) const {
  return is(index, {"*", "&", "&&", ">"}) ||
         (isIdentifier((*this)[index]) && !is(index, {"return", "else", "do", "goto", "throw"}));
}

size_t Tokens::indexAt(size_t offset) const {
  return llvm::partition_point(
             tokens, [&](const Token &token) { return token.text.data() < text.data() + offset; }) -
         tokens.begin();
}

size_t Tokens::partnerOf(size_t index) const {
  return index < tokens.size() ? tokens[index].partner : kNone;
}

size_t Tokens::parentOf(size_t index) const {
  return index < tokens.size() ? tokens[index].parent : kNone;
}

Range Tokens::inside(size_t opener) const {
  const size_t closer = partnerOf(opener);
  return closer == kNone || closer < opener ? Range() : Range{opener + 1, closer};
}

Range Tokens::wholeCall(size_t name) const {
  size_t begin = name;
  if (is(name - 1, {"::"}))
    begin -= is(name - 2, {"std"}) ? 2 : 1;
  return {begin, partnerOf(name + 1) + 1};
}

size_t Tokens::calleeAround(size_t index) const {
  size_t open = parentOf(index);
  while ((*this)[open] == "(" && !isIdentifier((*this)[open - 1]))
    open = parentOf(open);
  return (*this)[open] == "(" ? open - 1 : kNone;
}

std::vector<Range> Tokens::split(Range range, llvm::StringRef separator) const {
  if (range.size() == 0)
    return {};
  std::vector<Range> parts{range};
  for (size_t index = range.begin; index < range.end; ++index)
    if ((*this)[index] == separator && parentOf(index) == parentOf(range.begin)) {
      parts.back().end = index;
      parts.push_back({index + 1, range.end});
    }
  return parts;
}

Range Tokens::withoutParentheses(Range range) const {
  while (range.size() >= 2 && (*this)[range.begin] == "(" &&
         partnerOf(range.begin) == range.end - 1)
    range = inside(range.begin);
  return range;
}

Range Tokens::withoutCasts(Range range) const {
  for (;;) {
    range = withoutParentheses(range);
    const size_t open = find(range, {"("});
    const size_t close = partnerOf(open);
    if (open == range.end || !range.contains(close))
      return range;
    if (open == range.begin && is(close - 1, {"*", "CUdeviceptr"}))
      range.begin = close + 1;
    else if (is(range.begin, {"static_cast", "reinterpret_cast", "const_cast"}) &&
             is(open - 2, {"*", "CUdeviceptr"}) && close == range.end - 1)
      range.begin = open;
    else
      return range;
  }
}

} // namespace cuvet::fix
