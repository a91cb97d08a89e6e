#include "tool/fix/body.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {

Body::Body(const Code &code, size_t token) : code(code), tokens(code.tokens()) {
  size_t brace = Tokens::kNone;
  for (size_t open = tokens.parentOf(token); open != Tokens::kNone; open = tokens.parentOf(open))
    if (tokens[open] == "{" && !opensBlock(brace = open))
      break;
  range = tokens.inside(brace);
  if (range.size() != 0)
    head = {startOfStatement(brace), brace};
}

bool Body::endsControlClause(size_t token) const {
  return tokens[token] == ")" && tokens.partnerOf(token) != Tokens::kNone &&
         tokens.is(tokens.partnerOf(token) - 1, {"if", "constexpr", "for", "while", "switch"});
}

bool Body::endsLabel(size_t token) const {
  if (tokens[token] != ":" || tokens[tokens.parentOf(token)] != "{")
    return false;
  return !tokens.has({startOfStatement(token), token}, {"?"});
}

bool Body::endsInitializer(size_t token) const {
  if (tokens[token] != "}" || tokens.partnerOf(token) == Tokens::kNone)
    return false;
  // A constructor's body follows its last one.
  const size_t member = tokens.partnerOf(token) - 1;
  return tokens[token + 1] == "," || (tokens[token + 1] == "{" && tokens.endsType(member));
}

bool Body::opensBlock(size_t brace) const {
  // After a parameter list, `try` starts a function's own body.
  const size_t before = brace - (tokens[brace - 1] == "try" ? 2 : 1);
  return (tokens.is(before, {";", "{", "}", "else", "do"}) && !endsInitializer(before)) ||
         endsControlClause(before) || endsLabel(before);
}

size_t Body::startOfStatement(size_t token) const {
  for (; token != 0; --token) {
    const size_t before = token - 1;
    if ((endsInitializer(before) || tokens.is(before, {")", "]"})) &&
        tokens.partnerOf(before) != Tokens::kNone)
      token = tokens.partnerOf(before) + 1;
    else if (tokens.is(before, {";", "{", "}", "(", "["}))
      break;
  }
  return token;
}

bool Body::isStatement(Range expression) const {
  const size_t before = expression.begin - 1;
  return tokens[expression.end] == ";" && tokens[tokens.parentOf(expression.begin)] == "{" &&
         (tokens.is(before, {";", "{", "}", "else", "do"}) || endsControlClause(before) ||
          endsLabel(before));
}

/// Whether it is evaluated whenever the statement of a block that holds it is.
bool Body::isUnconditional(size_t token) const {
  size_t outermost = token;
  while (tokens.is(tokens.parentOf(outermost), {"(", "["}))
    outermost = tokens.parentOf(outermost);
  size_t start = startOfStatement(outermost);
  if (tokens[start] == "if" && outermost == start + 1)
    ++start;
  return !tokens.has({start, token},
                     {"if", "else", "for", "while", "do", "switch", "?", "&&", "||", "and", "or"});
}

bool Body::dominates(size_t earlier, size_t later) const {
  size_t block = tokens.parentOf(earlier);
  while (tokens.is(block, {"(", "["}))
    block = tokens.parentOf(block);
  if (!range.contains(earlier) || earlier >= later || !tokens.inside(block).contains(later) ||
      !isUnconditional(earlier) || hasLabel({earlier, later}))
    return false;
  for (size_t token = earlier; token < later; ++token) {
    if (!endsLabel(token))
      continue;
    // Only a switch that starts after `earlier` is entered by way of it.
    size_t owner = tokens.parentOf(token);
    while (owner != block && owner != Tokens::kNone &&
           tokens[tokens.partnerOf(owner - 1) - 1] != "switch")
      owner = tokens.parentOf(owner);
    if (owner == block || owner == Tokens::kNone)
      return false;
  }
  return true;
}

bool Body::onlyFollows(size_t earlier, size_t later, size_t start) const {
  if (later <= earlier || Body(code, later).range != range)
    return false;
  size_t outermost = later;
  while (range.contains(outermost) && !tokens.inside(tokens.parentOf(outermost)).contains(start))
    outermost = tokens.parentOf(outermost);
  // The loop's body may be an `if` with no braces around it.
  const size_t first = startOfStatement(outermost);
  return !tokens.has({tokens[first] == "else" ? start : first, later}, {"for", "while", "do"});
}

bool Body::hasLabel(Range part) const {
  for (size_t token = part.begin; token < part.end; ++token)
    if (endsLabel(token) && tokens[token - 1] != "default" &&
        (tokens[token - 2] == ":" || tokens[startOfStatement(token)] != "case"))
      return true;
  return false;
}

bool Body::forbidsExceptions() const {
  if (tokens[head.begin] == "catch" && tokens.parentOf(head.begin) != Tokens::kNone)
    return Body(code, head.begin).forbidsExceptions();
  const size_t specifier = tokens.find(head, {"noexcept", "throw"});
  if (specifier == head.end)
    return tokens.has(head, {"~"});
  return tokens[specifier + 1] != "(" || tokens[specifier + 2] != "false";
}

std::vector<Range> Body::heads() const {
  std::vector<Range> all;
  for (size_t open = head.end; open != Tokens::kNone; open = tokens.parentOf(open))
    all.push_back({startOfStatement(open), open});
  return all;
}

bool Body::isPlain() const {
  return range.size() != 0 && !code.hasDirective({head.begin, range.end}) &&
         llvm::all_of(heads(), [&](Range outer) { return tokens[outer.end] == "{"; });
}

} // namespace cuvet::fix
