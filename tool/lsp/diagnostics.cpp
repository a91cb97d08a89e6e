#include "tool/lsp/diagnostics.h"

#include "checks/wording.h"
#include "tool/project/files.h"

#include "llvm/Support/LSP/Protocol.h"

namespace cuvet::lsp {
namespace {
namespace json = llvm::json;
using llvm::lsp::DiagnosticSeverity;

json::Value textOf(std::string_view text) {
  return json::isUTF8(text) ? std::string(text) : json::fixUTF8(text);
}

json::Value rangeOf(const Location &location, Sources &sources) {
  const auto fromZero = [](Position position) {
    return llvm::lsp::Position(position.line - 1, position.column - 1);
  };
  const auto [start, end] = sources.rangeOf(location);
  return llvm::lsp::Range(fromZero(start), fromZero(end));
}

json::Value toAction(const Fix &fix, const Uris &uris, Sources &sources) {
  json::Object changes;
  for (const Edit &edit : fix.edits)
    changes.try_emplace(uris.of(edit.location.file), json::Array())
        .first->second.getAsArray()
        ->push_back(json::Object{{"range", rangeOf(edit.location, sources)},
                                 {"newText", textOf(edit.text)}});
  return json::Object{{"title", textOf(fix.safe ? fix.title : fix.title + " (unsafe)")},
                      {"kind", "quickfix"},
                      {"isPreferred", fix.safe},
                      {"edit", json::Object{{"changes", std::move(changes)}}}};
}

} // namespace

std::string Uris::of(const std::string &file) const {
  if (const auto known = opened.find(file); known != opened.end())
    return known->second;
  const auto uri = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(file));
  return uri ? uri->uri().str() : "";
}

json::Object toDiagnostic(const Finding &finding, const Uris &uris, Sources &sources) {
  const std::string page = project::absolute(
      cat("../../share/doc/cuvet/checks/", nameOf(finding.check), ".md"), project::resourceDir());
  json::Array related;
  for (const Note &note : finding.notes)
    if (!note.location.file.empty())
      related.push_back(
          json::Object{{"message", textOf(note.message)},
                       {"location", json::Object{{"uri", uris.of(note.location.file)},
                                                 {"range", rangeOf(note.location, sources)}}}});
  const DiagnosticSeverity severity =
      finding.severity == Severity::Error ? DiagnosticSeverity::Error : DiagnosticSeverity::Warning;
  json::Object diagnostic{{"range", rangeOf(finding.location, sources)},
                          {"severity", static_cast<int>(severity)},
                          {"source", "cuvet"},
                          {"code", textOf(nameOf(finding.check))},
                          {"codeDescription", json::Object{{"href", uris.of(page)}}},
                          {"message", textOf(finding.message)},
                          {"relatedInformation", std::move(related)}};
  if (!finding.fix.edits.empty())
    diagnostic["data"] = toAction(finding.fix, uris, sources);
  return diagnostic;
}

json::Object toDiagnostic(std::string_view gap) {
  return json::Object{{"range", llvm::lsp::Range(llvm::lsp::Position(0, 0))},
                      {"severity", static_cast<int>(DiagnosticSeverity::Information)},
                      {"source", "cuvet"},
                      {"message", textOf(gap)}};
}

} // namespace cuvet::lsp
