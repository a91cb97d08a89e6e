// Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request.
#include "checks/patterns.h"
#include "checks/report.h"
#include "checks/sources.h"
#include "checks/wording.h"

namespace cuvet {
namespace {

constexpr std::string_view kSpecialInMessage = "%\n";
constexpr std::string_view kSpecialInProperty = "%:,";

std::string escape(std::string_view text, std::string_view special) {
  return percentEncode(text, [&](char byte) { return special.find(byte) != special.npos; });
}

std::string describe(Location location, const std::string &root, std::string_view message) {
  if (location.file.empty())
    return printable(message);
  location.file = relativePath(location.file, root);
  return cat(spellPosition(location), ": ", printable(message));
}

std::string annotation(const Finding &finding, const std::string &root, Sources &sources) {
  const Location &location = finding.location;
  std::string command =
      cat("::", nameOf(finding.severity), " title=cuvet (", nameOf(finding.check), ")");
  if (!location.file.empty())
    command +=
        cat(",file=", escape(printable(relativePath(location.file, root)), kSpecialInProperty));
  if (location.line != 0) {
    const auto [start, end] = sources.rangeOf(location);
    command += cat(",line=", start.line, ",endLine=", end.line);
    // GitHub rejects columns on an annotation of several lines.
    if (location.column != 0 && start.line == end.line)
      command += cat(",col=", start.column, ",endColumn=", end.column);
  }
  std::string message = describe(location, root, finding.message);
  for (const Note &note : finding.notes)
    message += cat("\n", describe(note.location, root, cat("note: ", note.message)));
  return cat(command, "::", escape(message, kSpecialInMessage), "\n");
}

} // namespace

std::string writeGithub(const Report &report) {
  const std::string root = repositoryRoot();
  Sources sources;
  std::string text;
  for (const Finding &finding : report.findings)
    text += annotation(finding, root, sources);
  for (const Gap &gap : report.gaps)
    text += cat("::notice title=cuvet::",
                escape(describe({gap.subject}, root, gap.message()), kSpecialInMessage), "\n");
  return text + lastLine(report);
}

} // namespace cuvet
