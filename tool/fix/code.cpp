#include "tool/fix/code.h"

#include "checks/lexing.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace cuvet::fix {
namespace {

constexpr llvm::StringLiteral kBlanks = " \t\r\n\f\v";

} // namespace

Code::Code(std::string path, const Source &source)
    : file(std::move(path)), source(source), code(separate(source.text()).code) {
  bool continued = false;
  for (uint32_t number = 1; number <= source.lines(); ++number) {
    const size_t start = source.offsetOf({.line = number});
    const llvm::StringRef written = source.line(number);
    const llvm::StringRef line = text().substr(start, written.size()).ltrim("\xEF\xBB\xBF \t");
    if (!continued && !line.starts_with("#"))
      continue;
    if (!continued) {
      lines.emplace_back();
      directiveOffsets.push_back(start);
    }
    lines.back() += line.rtrim('\\').str() + ' ';
    continued = written.ends_with("\\");
    code.replace(start, written.size(), written.size(), ' ');
  }
  findOptionalIncludes();
}

void Code::findOptionalIncludes() {
  int depth = 0;
  bool guarded = false;
  for (const auto [index, line] : llvm::enumerate(lines)) {
    const Tokens words(line);
    if (index == 0 && lines.size() > 1 && words[1] == "ifndef") {
      const Tokens next(lines[1]);
      guarded = next[1] == "define" && next[2] == words[2];
    }
    depth += words[1].starts_with("if") - (words[1] == "endif");
    guarded &= depth > 1 || (depth == 1 && !words[1].starts_with("el"));
    if (words[1].starts_with("include") && depth > (guarded ? 1 : 0))
      (includes += source.line(source.positionOf(directiveOffsets[index]).line)) += '\n';
  }
}

const Tokens &Code::tokens() const { return lexed ? *lexed : lexed.emplace(code); }

Range Code::rangeOf(Span span) const {
  return {tokens().indexAt(span.begin), tokens().indexAt(span.end)};
}

const std::vector<size_t> &Code::usesOf(llvm::StringRef name) const {
  const auto [entry, added] = uses.try_emplace(name);
  for (size_t at = 0; added && (at = text().find(name, at)) != llvm::StringRef::npos; ++at)
    if (identifierBefore(code, at).empty() && text(tokenFrom(at)) == name)
      entry->second.push_back(tokens().indexAt(at));
  return entry->second;
}

bool Code::hasDirective(Range between) const {
  if (between.begin >= between.end || between.end >= tokens().all().end)
    return true;
  const auto next = std::ranges::upper_bound(directiveOffsets, tokens().offsetOf(between.begin));
  return next != directiveOffsets.end() && *next < tokens().offsetOf(between.end);
}

Span Code::spanOf(const Location &location) const {
  const size_t begin = source.offsetOf(location);
  return {begin, std::min(begin + location.length, code.size())};
}

Edit Code::replace(Span span, llvm::StringRef replacement) const {
  return {source.locate(file, span.begin, span.end - span.begin), replacement.str()};
}

Span Code::tokenBefore(size_t offset) const {
  const size_t end = text().take_front(offset).rtrim(kBlanks).size();
  return {end - std::max(identifierBefore(code, end).size(), std::min<size_t>(end, 1)), end};
}

Span Code::tokenFrom(size_t offset) const {
  const llvm::StringRef rest = text().substr(offset).ltrim(kBlanks);
  const size_t begin = code.size() - rest.size();
  return {begin, begin + std::max(rest.take_while(isIdentifierLetter).size(),
                                  std::min<size_t>(rest.size(), 1))};
}

std::optional<Call> Code::callAt(size_t offset) const {
  const Span name = tokenFrom(offset);
  const Span open = tokenFrom(name.end);
  if (name.begin != offset || !isIdentifierLetter(code[offset]) || text(open) != "(")
    return std::nullopt;
  int depth = 0;
  for (size_t at = open.begin; at < code.size(); ++at)
    if (depth += (code[at] == '(') - (code[at] == ')'); depth == 0)
      return Call{{offset, at + 1}, name, {tokenFrom(open.end).begin, tokenBefore(at).end}};
  return std::nullopt;
}

std::optional<Call> Code::callAround(Span span) const {
  const std::optional<Call> call = callAt(tokenBefore(tokenBefore(span.begin).begin).begin);
  if (call && call->argument.begin == span.begin && call->argument.end == span.end)
    return call;
  return std::nullopt;
}

bool Code::isStatement(Span span) const {
  const llvm::StringRef before = text(tokenBefore(span.begin));
  return (before == ";" || before == "{" || before == "}") && text(tokenFrom(span.end)) == ";";
}

const Code *Codes::find(const std::string &file) {
  const Source *source = sources.find(file);
  return source ? &files.try_emplace(file, file, *source).first->second : nullptr;
}

} // namespace cuvet::fix
