#include "checks/suppressor.h"

#include "checks/lexing.h"
#include "checks/patterns.h"
#include "checks/wording.h"

#include <algorithm>

namespace cuvet {
namespace {

constexpr std::string_view kMarker = "NOLINT";

/// The names in the parentheses that `text` starts with, sorted. With no parentheses, all checks.
std::vector<std::string> readPatterns(std::string_view text) {
  if (!text.starts_with('('))
    return {"*"};
  const size_t end = text.find_first_of(")\r\n");
  if (end == std::string_view::npos || text[end] != ')')
    return {};
  std::vector<std::string> patterns(1);
  for (const char letter : text.substr(1, end - 1))
    if (letter == ',')
      patterns.emplace_back();
    else if (letter != ' ' && letter != '\t')
      patterns.back() += letter;
  std::ranges::sort(patterns);
  return patterns;
}

} // namespace

const std::vector<Suppressor::Silence> &Suppressor::silencesOf(const std::string &file) {
  const auto [entry, added] = silences.try_emplace(file);
  std::vector<Silence> &found = entry->second;
  const Source *source = added ? sources.find(file) : nullptr;
  if (!source || source->text().find(kMarker) == std::string::npos)
    return found;

  const std::string comments = separate(source->text()).comments;
  std::vector<Silence> open;
  for (size_t at = 0; (at = comments.find(kMarker, at)) != std::string::npos;) {
    const uint32_t line = source->locate(file, at, 0).line;
    while (isIdentifierLetter(comments[at]))
      ++at;
    const std::string_view word = identifierBefore(comments, at);
    const std::vector<std::string> patterns = readPatterns(std::string_view(comments).substr(at));
    if (word == "NOLINT") {
      found.push_back({line, line, patterns});
    } else if (word == "NOLINTNEXTLINE") {
      found.push_back({line + 1, line + 1, patterns});
    } else if (word == "NOLINTBEGIN") {
      open.push_back({line, line, patterns});
    } else if (word == "NOLINTEND") {
      const auto begin =
          std::ranges::find(open.rbegin(), open.rend(), patterns, &Silence::patterns);
      if (begin != open.rend()) {
        found.push_back({begin->first, line, patterns});
        open.erase(std::next(begin).base());
      }
    }
  }
  for (const Silence &begin : open)
    unpaired.push_back({file, cat("NOLINTBEGIN at line ", begin.first,
                                  " hides nothing: it needs a NOLINTEND with the same checks")});
  return found;
}

bool Suppressor::hides(const Finding &finding) {
  const auto names = [&](const std::string &pattern) {
    return matchesName(pattern, nameOf(finding.check)) ||
           matchesName(pattern, cat("cuvet-", nameOf(finding.check)));
  };
  return settings.hides(finding) ||
         std::ranges::any_of(silencesOf(finding.location.file), [&](const Silence &silence) {
           return silence.first <= finding.location.line && finding.location.line <= silence.last &&
                  std::ranges::any_of(silence.patterns, names);
         });
}

void Suppressor::apply(Report &report) {
  std::erase_if(report.findings,
                [&](const Finding &finding) { return settings.off.contains(finding.check); });
  const size_t hidden =
      std::erase_if(report.findings, [&](const Finding &finding) { return hides(finding); });
  report.gaps.insert(report.gaps.end(), unpaired.begin(), unpaired.end());
  report.tell("checksOff", settings.off.size(), cat(counted(settings.off.size(), "check"), " off"));
  report.tell("suppressed", hidden, cat(hidden, " suppressed"));
}

} // namespace cuvet
