#include "tool/fix/propose.h"

#include "checks/api.h"
#include "checks/lexing.h"
#include "checks/wording.h"
#include "tool/fix/check_macros.h"
#include "tool/fix/safety.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"

#include <utility>

namespace cuvet::fix {
namespace {

/// A name, perhaps qualified.
bool isName(llvm::StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char letter) {
    return isIdentifierLetter(letter) || letter == ':';
  });
}

/// A variable, or a member or element of one, with no cast.
bool isPlainOperand(llvm::StringRef text) {
  return !text.empty() && text.find_first_of("(),?+\r\n") == llvm::StringRef::npos;
}

/// The function around a finding.
struct Context {
  Context(const Code &code, Span span, Definitions &definitions, Checkers &checkers,
          Callees &callees)
      : code(code), span(span), range(code.rangeOf(span)), body(code, range.begin),
        safety(body, definitions, checkers, callees) {}

  const Code &code;
  const Span span;
  const Range range;
  const Body body;
  const Safety safety;
};

Fix dropAmpersand(const Code &code, size_t at, bool safe) {
  return {"Remove the '&'", {code.replace({at, at + 1}, "")}, safe};
}

/// The pointer, or the symbol, is given by another spelling than its own.
Fix fixOperand(const Finding &finding, const Context &at) {
  const Code &code = at.code;
  const llvm::StringRef written = code.text(at.span);
  const std::string &wanted = finding.replacement;
  if (written.starts_with("&") && written.drop_front().ltrim() == wanted)
    return dropAmpersand(code, at.span.begin,
                         finding.check == Check::InvalidSymbol
                             ? at.safety.ofSymbol(at.range, wanted)
                             : at.safety.ofAddress(at.range));
  if (written.starts_with("\"") && written.size() == wanted.size() + 2 && isName(wanted))
    return {
        "Remove the quotes", {code.replace(at.span, wanted)}, at.safety.ofSymbol(at.range, wanted)};
  const bool elements = written.starts_with("&") && isName(written.drop_front()) &&
                        wanted.starts_with(written.drop_front().str() + ".data()");
  if (elements || (isName(written) && wanted == "*" + written.str()))
    return {cat("Pass '", wanted, "'"), {code.replace(at.span, wanted)}};
  return {};
}

Fix fixKind(const Finding &finding, const Context &at) {
  static const llvm::Regex kKind("^cudaMemcpy(Host|Device)To(Host|Device)$");
  const Code &code = at.code;
  const Span kind = code.tokenBefore(at.span.end);
  if (finding.replacement.empty() || !isName(code.text(at.span)) || !kKind.match(code.text(kind)))
    return {};
  return {cat("Use ", finding.replacement),
          {code.replace(kind, finding.replacement)},
          at.safety.ofKind(at.range)};
}

/// The release whose operand is `span`, perhaps behind a cast.
std::optional<Call> findRelease(const Code &code, Span span) {
  Span name = code.tokenBefore(span.begin);
  if (code.text(name) == "]")
    name = code.tokenBefore(code.tokenBefore(name.begin).begin);
  if (code.text(name) == "delete")
    return Call{{name.begin, span.end}, name, span};
  if (code.text(name) == ")")
    name = code.tokenBefore(code.text().rfind('(', name.begin));
  std::optional<Call> call = code.callAt(code.tokenBefore(name.begin).begin);
  if (!call || call->argument.end != span.end)
    return std::nullopt;
  const Api *api = findApi(code.text(call->name));
  if (code.text(call->name) != "free" && !(api && api->effect == Effect::Release))
    return std::nullopt;
  const Tokens &tokens = code.tokens();
  call->whole.begin = tokens.offsetOf(tokens.wholeCall(tokens.indexAt(call->name.begin)).begin);
  return call;
}

Fix fixRelease(llvm::StringRef right, const Context &at, const Callees &callees) {
  const Code &code = at.code;
  const std::optional<Call> call = right.empty() ? std::nullopt : findRelease(code, at.span);
  if (!call || code.text(call->whole).find_first_of(",\r\n") != llvm::StringRef::npos)
    return {};
  const llvm::StringRef wrong = code.text(call->name);
  if (wrong == "delete" && callees.runsDestructor(code.replace(call->name, "").location))
    return {};

  const bool deletes = right.starts_with("delete");
  const bool hadStatus = findApi(wrong) != nullptr;
  const bool hasStatus = findApi(right) != nullptr;
  Span outer = call->whole;
  if (hadStatus && !hasStatus)
    if (const std::optional<Call> check = code.callAround(outer))
      outer = check->whole;
  if ((hadStatus != hasStatus && !at.body.isStatement(code.rangeOf(outer))) ||
      code.text(outer).find_first_of("\r\n") != llvm::StringRef::npos ||
      (deletes && !isPlainOperand(code.text(call->argument))))
    return {};
  // A status that is dropped would be a new finding, and a check a new way to fail.
  const std::string opening =
      cat(hasStatus && !hadStatus ? "(void)" : "", right.str(), deletes ? " " : "(");
  return {cat("Release it with ", right.str()),
          {code.replace({outer.begin, call->argument.begin}, opening),
           code.replace({call->argument.end, outer.end}, deletes ? "" : ")")},
          at.safety.ofRelease(code.rangeOf(call->name).begin, at.range, right)};
}

/// Never safe: nothing in the text shows that a program does not mean to go on after a failure.
Fix wrapStatus(const Context &at, CheckMacros &macros, Checkers &checkers) {
  const Code &code = at.code;
  const std::optional<Call> call = code.callAt(at.span.begin);
  if (!call || call->whole.end != at.span.end || !at.body.isStatement(at.range))
    return {};
  const llvm::StringRef family = familyOf(code.text(call->name));
  if (family.empty())
    return {};
  const std::vector<std::string> &usual = macros.find(code.path(), family);
  const auto checker = llvm::find_if(
      usual, [&](const std::string &name) { return checkers.fits(name, at.body, at.range); });
  if (checker == usual.end())
    return {};
  // A macro may be several statements, or end in an `if` that would take the user's `else`.
  const bool braces = !code.isStatement(at.span);
  const Span semicolon = code.tokenFrom(at.span.end);
  Fix fix{cat("Check the status with ", *checker),
          {code.replace({at.span.begin, at.span.begin}, cat(braces ? "{ " : "", *checker, "(")),
           code.replace({at.span.end, at.span.end}, ")")}};
  if (braces)
    fix.edits.push_back(code.replace({semicolon.end, semicolon.end}, " }"));
  return fix;
}

/// The parameter that a note points at, or that is on the finding's own line and in its call.
const Parameter *findParameter(const Finding &finding, llvm::StringRef call,
                               const Outline &outline) {
  for (const Note &note : finding.notes)
    if (const auto noted = outline.parameters.find(note.location);
        noted != outline.parameters.end())
      return &noted->second;
  const Location &place = finding.location;
  for (auto at = outline.parameters.lower_bound({place.file, place.line});
       at != outline.parameters.end() && at->first < place; ++at)
    if (llvm::Regex("& *" + at->second.name + "[^[:alnum:]_]").match(call))
      return &at->second;
  return nullptr;
}

/// Never safe: the caller's variable changes, and the caller may still need what it held.
Fix fixParameter(const Finding &finding, const Code &code, Span span, const Outline &outline) {
  const llvm::StringRef call = code.text(span);
  const Parameter *parameter = findParameter(finding, call, outline);
  if (!parameter)
    return {};
  if (parameter->pointsToPointer) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!llvm::Regex("& *" + parameter->name + " *[,)]").match(call, &parts))
      return {};
    return dropAmpersand(code, parts[0].data() - code.text().data(), false);
  }
  Fix fix{cat("Take '", parameter->name, "' by reference")};
  for (Location declarator : parameter->declarators) {
    if (declarator.file.empty())
      return {};
    declarator.length = 0;
    fix.edits.push_back({declarator, "&"});
  }
  return fix;
}

} // namespace

void propose(std::vector<Finding> &findings, const Outline &outline,
             std::span<const ir::Module *const> modules, Sources &sources) {
  Codes codes(sources);
  CheckMacros macros(codes, outline);
  Definitions definitions(codes, outline);
  Callees callees(modules);
  Checkers checkers(definitions, callees);
  const auto fixOf = [&](Finding &finding, const Code &code) {
    const Span span = code.spanOf(finding.location);
    const auto context = [&] { return Context(code, span, definitions, checkers, callees); };
    switch (finding.check) {
    case Check::AddressOfPointer:
    case Check::InvalidSymbol:
      return fixOperand(finding, context());
    case Check::CopyDirection:
      return fixKind(finding, context());
    case Check::MismatchedFree:
      return fixRelease(std::exchange(finding.replacement, {}), context(), callees);
    case Check::UncheckedCall:
      return wrapStatus(context(), macros, checkers);
    case Check::ByValueAllocation:
      return fixParameter(finding, code, span, outline);
    default:
      return Fix();
    }
  };
  for (Finding &finding : findings)
    if (const Code *code = codes.find(finding.location.file))
      finding.fix = fixOf(finding, *code);
}

} // namespace cuvet::fix
