#include "tool/fix/code.h"

#include "checks/lexing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <algorithm>

namespace cuvet::fix {
namespace {

constexpr llvm::StringLiteral kBlanks = " \t\r\n\f\v";

/// Whether two runs of directives test a name in common.
bool testSameName(llvm::StringRef first, llvm::StringRef second) {
  const Tokens one(first);
  const Tokens other(second);
  return llvm::any_of(llvm::seq(one.all().end), [&](size_t at) {
    return isIdentifier(one[at]) && one[at - 1] != "#" && one[at] != "defined" &&
           other.has(other.all(), {one[at]});
  });
}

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
  findArms();
  for (const auto [line, offset] : llvm::zip(lines, directiveOffsets))
    if (isOptional(offset) && Tokens(line)[1].starts_with("include"))
      includes[offset] = source.line(source.positionOf(offset).line);
}

void Code::findArms() {
  std::vector<size_t> open;
  bool guarded = false;
  for (const auto [index, line, offset] : llvm::enumerate(lines, directiveOffsets)) {
    const Tokens words(line);
    if (index == 0 && lines.size() > 1 && words[1] == "ifndef") {
      const Tokens next(lines[1]);
      guarded = next[1] == "define" && next[2] == words[2];
    }
    const bool continues = words[1].starts_with("el");
    std::string earlier;
    if (!open.empty() && (continues || words[1] == "endif")) {
      guarded &= !continues || open.back() != 0;
      arms[open.back()].span.end = offset;
      earlier = arms[open.back()].condition;
      open.pop_back();
    }
    if (continues || words[1].starts_with("if")) {
      open.push_back(arms.size());
      arms.push_back({{offset, code.size()}, earlier + line});
    }
  }
  if (guarded)
    arms.erase(arms.begin());
}

bool Code::isOptional(size_t offset, std::optional<size_t> kept) const {
  return llvm::any_of(
      arms, [&](const Arm &arm) { return arm.contains(offset) && !(kept && arm.contains(*kept)); });
}

bool Code::hasIncludeInstead(size_t offset) const {
  return llvm::any_of(arms, [&](const Arm &own) {
    return own.contains(offset) && llvm::any_of(arms, [&](const Arm &other) {
             const auto include = includes.upper_bound(other.span.begin);
             return include != includes.end() && other.contains(include->first) &&
                    !other.contains(offset) && other.condition != own.condition &&
                    testSameName(own.condition, other.condition);
           });
  });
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
