// Writes findings, for both halves. Every format treats the user's text as text.
#pragma once

#include "checks/finding.h"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuvet {

enum class Format : uint8_t { Text, Json, Sarif, Github };

/// In the order of `Format`.
constexpr std::array<std::string_view, 4> kFormatNames{"text", "json", "sarif", "github"};

std::optional<Format> findFormat(std::string_view name);

/// Something that was not checked, or not wholly, and why.
struct Gap {
  std::string subject;
  std::string cause;
  /// What is particular to the subject. Gaps are folded by their cause alone.
  std::string detail;

  std::string message() const { return detail.empty() ? cause : cause + ": " + detail; }
};

struct Report {
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  /// Set where a gap keeps a report with no findings from counting as clean.
  bool inconclusive = false;
  /// What to do about the gaps. Only the text has it.
  std::string advice;
  /// How much was checked and how much was not: as a sentence, which ends the text, and by name.
  std::string coverage;
  std::vector<std::pair<std::string, uint64_t>> counts;

  /// Adds a count, and its phrase to the sentence unless it is zero.
  void tell(std::string name, uint64_t count, std::string_view phrase);
};

/// Errors first, then by place. Keeps one of the findings that say the same at one place.
void sortFindings(std::vector<Finding> &findings);

struct TextOptions {
  bool color = false;
  /// Shows only the first few findings of a check that tends to come in hundreds, and only
  /// the first of many gaps with one cause.
  bool fold = true;
};

/// One finding, as a compiler would print it, with source lines where the files can be read.
std::string writeText(const Finding &finding, const TextOptions &options);
std::string writeText(const Report &report, const TextOptions &options);
std::string writeJson(const Report &report);
/// These two name files as seen from the root of the repository around the current folder.
std::string writeSarif(const Report &report);
std::string writeGithub(const Report &report);

std::string writeReport(const Report &report, Format format, const TextOptions &options);

// What the writers share.
std::string_view version();
std::string_view nameOf(Severity severity);
/// "file:line:column", as far as they are known. It is safe at the start of a line.
std::string spellPosition(const Location &location);
/// "cuvet: 1 error, 0 warnings; " and the coverage.
std::string lastLine(const Report &report);
/// Escapes what `printable` would replace, which leaves the document's value as it is.
std::string printableJson(std::string_view document);
std::string percentEncode(std::string_view text, const std::function<bool(char)> &isSpecial);

/// Whether text for this file descriptor should have colour. Honours NO_COLOR.
bool wantsColor(int descriptor);

} // namespace cuvet
