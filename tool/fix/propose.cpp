#include "tool/fix/propose.h"

#include "checks/api.h"
#include "checks/lexing.h"
#include "checks/wording.h"
#include "tool/fix/check_macros.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"

#include <cstring>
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

Fix dropAmpersand(const Code &code, size_t at, bool safe) {
  return {"Remove the '&'", {code.replace({at, at + 1}, "")}, safe};
}

/// The pointer, or the symbol, is given by another spelling than its own.
Fix fixOperand(const Finding &finding, const Code &code, Span span) {
  const llvm::StringRef written = code.text(span);
  const std::string &wanted = finding.replacement;
  if (written.starts_with("&") && written.drop_front().ltrim() == wanted)
    return dropAmpersand(code, span.begin, true);
  if (written.starts_with("\"") && written.size() == wanted.size() + 2 && isName(wanted))
    return {"Remove the quotes", {code.replace(span, wanted)}, true};
  const bool elements = written.starts_with("&") && isName(written.drop_front()) &&
                        wanted.starts_with(written.drop_front().str() + ".data()");
  if (elements || (isName(written) && wanted == "*" + written.str()))
    return {cat("Pass '", wanted, "'"), {code.replace(span, wanted)}, elements};
  return {};
}

Fix fixKind(const Finding &finding, const Code &code, Span span) {
  static const llvm::Regex kKind("^cudaMemcpy(Host|Device)To(Host|Device)$");
  const Span kind = code.tokenBefore(span.end);
  if (finding.replacement.empty() || !isName(code.text(span)) || !kKind.match(code.text(kind)))
    return {};
  return {cat("Use ", finding.replacement), {code.replace(kind, finding.replacement)}, true};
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
  if (code.text().take_front(call->whole.begin).ends_with("std::"))
    call->whole.begin -= std::strlen("std::");
  return call;
}

Fix fixRelease(llvm::StringRef right, const Code &code, Span operand) {
  const std::optional<Call> call = right.empty() ? std::nullopt : findRelease(code, operand);
  if (!call || code.text(call->whole).find_first_of(",\r\n") != llvm::StringRef::npos)
    return {};
  Span outer = call->whole;
  const bool deletes = right.starts_with("delete");
  if (deletes || right == "free") {
    // The host's deallocators give no status to check.
    if (const std::optional<Call> check = code.callAround(outer))
      outer = check->whole;
    if (code.text(code.tokenFrom(outer.end)) != ";" ||
        code.text(outer).find_first_of("\r\n") != llvm::StringRef::npos ||
        (deletes && !isPlainOperand(code.text(call->argument))))
      return {};
  }
  return {cat("Release it with ", right.str()),
          {code.replace({outer.begin, call->argument.begin}, right.str() + (deletes ? " " : "(")),
           code.replace({call->argument.end, outer.end}, deletes ? "" : ")")},
          true};
}

Fix wrapStatus(const Finding &finding, const Code &code, Span span, CheckMacros &macros) {
  const std::optional<Call> call = code.callAt(span.begin);
  if (!call || call->whole.end != span.end)
    return {};
  const Span semicolon = code.tokenFrom(span.end);
  const llvm::StringRef before = code.text(code.tokenBefore(span.begin));
  const llvm::StringRef head = code.text().take_front(span.begin);
  const bool labelled = before == ":" && !head.substr(head.find_last_of(";{}")).contains('?');
  // A macro may be several statements, or end in an `if` that would take the user's `else`.
  const bool braces = labelled || before == ")" || before == "else" || before == "do";
  const llvm::StringRef family = familyOf(code.text(call->name));
  if (family.empty() || code.text(semicolon) != ";" || !(braces || code.isStatement(span)))
    return {};
  const std::string macro = macros.find(finding.location.file, family);
  if (macro.empty())
    return {};
  // A check that throws would end the program from a destructor.
  Fix fix{cat("Check the status with ", macro),
          {code.replace({span.begin, span.begin}, cat(braces ? "{ " : "", macro, "(")),
           code.replace({span.end, span.end}, ")")},
          finding.function.find('~') == std::string::npos};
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

Fix fixParameter(const Finding &finding, const Code &code, Span span, const Outline &outline) {
  const llvm::StringRef call = code.text(span);
  const Parameter *parameter = findParameter(finding, call, outline);
  if (!parameter)
    return {};
  if (parameter->pointsToPointer) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!llvm::Regex("& *" + parameter->name + " *[,)]").match(call, &parts))
      return {};
    // With the size of a pointer, it may be a table that the caller should get by reference.
    return dropAmpersand(code, parts[0].data() - code.text().data(),
                         !llvm::Regex(R"(sizeof *\([^)]*\* *\))").match(call));
  }
  Fix fix{cat("Take '", parameter->name, "' by reference"), {}, true};
  for (Location declarator : parameter->declarators) {
    if (declarator.file.empty())
      return {};
    declarator.length = 0;
    fix.edits.push_back({declarator, "&"});
  }
  return fix;
}

} // namespace

void propose(std::vector<Finding> &findings, const Outline &outline, Sources &sources) {
  Codes codes(sources);
  CheckMacros macros(codes, outline);
  const auto fixOf = [&](Finding &finding, const Code &code) {
    const Span span = code.spanOf(finding.location);
    switch (finding.check) {
    case Check::AddressOfPointer:
    case Check::InvalidSymbol:
      return fixOperand(finding, code, span);
    case Check::CopyDirection:
      return fixKind(finding, code, span);
    case Check::MismatchedFree:
      return fixRelease(std::exchange(finding.replacement, {}), code, span);
    case Check::UncheckedCall:
      return wrapStatus(finding, code, span, macros);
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
