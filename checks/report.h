// Writes findings, for both halves. Every format treats the user's text as text.
#pragma once

#include "checks/finding.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuvet {

enum class Format : uint8_t { Text, Json };

std::optional<Format> findFormat(std::string_view name);

/// Something that was not checked, or not wholly, and why.
struct Gap {
  std::string subject;
  std::string cause;
};

struct Report {
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  /// How much was checked and how much was not: as a sentence, which ends the text, and by name.
  std::string coverage;
  std::vector<std::pair<std::string, uint64_t>> counts;
};

/// Errors first, then by place. Keeps one of the findings that say the same at one place.
void sortFindings(std::vector<Finding> &findings);

struct TextOptions {
  bool color = false;
  /// Shows only the first few findings of a check that tends to come in hundreds.
  bool fold = true;
};

/// One finding, as a compiler would print it, with source lines where the files can be read.
std::string writeText(const Finding &finding, const TextOptions &options);
std::string writeText(const Report &report, const TextOptions &options);
std::string writeJson(const Report &report);

/// Whether text for this file descriptor should have colour. Honours NO_COLOR.
bool wantsColor(int descriptor);

} // namespace cuvet
