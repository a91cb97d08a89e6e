#include "tool/fix/reporting.h"

#include "llvm/ADT/STLExtras.h"

namespace cuvet::fix {
namespace {

/// Whether the parenthesis at `open` calls something that has no plain name.
bool callsExpression(const Tokens &tokens, size_t open) {
  if (tokens[open - 1] != ">")
    return tokens.is(open - 1, {")", "]", "}"});
  size_t angle = open - 2;
  while (isIdentifier(tokens[angle]))
    --angle;
  return tokens[angle - 1] != "static_cast";
}

/// Whether the token starts a `<<` whose statement does not begin with a standard stream.
bool writesToObject(const Tokens &tokens, Range code, size_t at) {
  if (tokens[at] != "<" || tokens[at + 1] != "<")
    return false;
  size_t first = at;
  for (; at != code.begin && !tokens.is(at - 1, {";", "{", "}"}); --at)
    if (tokens[at] == "<" && tokens[at + 1] == "<")
      first = at;
  return !tokens.is(first - 1, {"cerr", "cout", "clog"});
}

} // namespace

bool onlyReports(Definitions &definitions, const std::string &file, const Definition &code,
                 int depth) {
  const Tokens &tokens = *code.tokens;
  // A fix may remove the checker, and so change every later __COUNTER__.
  if (depth > kDeepest || tokens.has(code.body, {"throw", "asm", "__COUNTER__"}) ||
      (code.isMacro && tokens.has(code.body, {"return", "co_return", "break", "continue", "goto"})))
    return false;
  for (size_t at = code.body.begin; at < code.body.end; ++at) {
    if ((at != code.body.begin && tokens[at] == "(" && callsExpression(tokens, at)) ||
        writesToObject(tokens, code.body, at))
      return false;
    if (!isIdentifier(tokens[at]) ||
        tokens.is(at, {"if", "else", "do", "while", "switch", "return", "sizeof", "int"}))
      continue;
    std::vector<Definition> inner = definitions.findMacros(file, tokens[at]);
    if (inner.empty() && tokens.is(at + 1, {"(", "{"})) {
      const bool prints = tokens.is(at, {"printf", "fprintf", "puts", "fputs", "fflush",
                                         "cudaGetErrorString", "cudaGetErrorName",
                                         "cuGetErrorString", "cuGetErrorName", "cudaDeviceReset"});
      if (!prints)
        inner = definitions.findFunctions(file, tokens[at]);
      if ((!prints && inner.empty()) || definitions.hasOtherMeaning(file, tokens[at], inner))
        return false;
    }
    if (!llvm::all_of(inner, [&](const Definition &called) {
          return onlyReports(definitions, file, called, depth + 1);
        }))
      return false;
  }
  return true;
}

} // namespace cuvet::fix
