#include "checks/report.h"

#include "checks/wording.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <unistd.h>

namespace cuvet {

std::optional<Format> findFormat(std::string_view name) {
  const auto found = std::ranges::find(kFormatNames, name);
  if (found == kFormatNames.end())
    return std::nullopt;
  return static_cast<Format>(found - kFormatNames.begin());
}

void Report::tell(std::string name, uint64_t count, std::string_view phrase) {
  counts.emplace_back(std::move(name), count);
  if (count != 0)
    coverage += cat("; ", phrase);
}

std::string writeReport(const Report &report, Format format, const TextOptions &options) {
  switch (format) {
  case Format::Json:
    return writeJson(report);
  case Format::Sarif:
    return writeSarif(report);
  case Format::Github:
    return writeGithub(report);
  case Format::Text:
    break;
  }
  return writeText(report, options);
}

std::string_view version() { return CUVET_VERSION; }

std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

std::string spellPosition(const Location &location) {
  std::string text = printable(location.file);
  // After any of Unicode's blanks, "::" would start a workflow command.
  const auto first =
      std::ranges::find_if(text, [](char byte) { return byte > ' ' && byte <= '~'; });
  if (first != text.end() && *first == ':')
    text.insert(0, "./");
  if (location.line != 0)
    text += cat(":", location.line);
  if (location.column != 0)
    text += cat(":", location.column);
  return text;
}

std::string lastLine(const Report &report) {
  const int64_t errors = std::ranges::count(report.findings, Severity::Error, &Finding::severity);
  return cat("cuvet: ", counted(errors, "error"), ", ",
             counted(std::ssize(report.findings) - errors, "warning"), "; ",
             printable(report.coverage), "\n");
}

std::string percentEncode(std::string_view text, const std::function<bool(char)> &isSpecial) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char byte : text)
    if (isSpecial(byte))
      encoded += {'%', kDigits[(byte >> 4) & 15], kDigits[byte & 15]};
    else
      encoded += byte;
  return encoded;
}

void sortFindings(std::vector<Finding> &findings) {
  const auto key = [](const Finding &finding) {
    return std::tie(finding.severity, finding.location, finding.check, finding.message,
                    finding.stack);
  };
  std::ranges::sort(findings, [&](const Finding &left, const Finding &right) {
    return key(left) == key(right) ? left.notes < right.notes : key(left) < key(right);
  });
  const auto repeats = std::ranges::unique(findings, {}, key);
  findings.erase(repeats.begin(), repeats.end());
}

bool wantsColor(int descriptor) {
  const char *off = std::getenv("NO_COLOR");
  const char *terminal = std::getenv("TERM");
  return isatty(descriptor) && !(off && *off) &&
         !(terminal && std::string_view(terminal) == "dumb");
}

} // namespace cuvet
