// Applies fixes in memory until none is left. Each batch is kept only if the program, linted again,
// still parses, is rid of the findings and has no new one, so that fixing twice changes nothing.
#pragma once

#include "checks/report.h"
#include "tool/fix/changes.h"
#include "tool/fix/outline.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace cuvet::fix {

/// A finding's check, file and line. It outlasts edits, as those move no line.
using Place = std::tuple<Check, std::string, uint32_t>;
Place placeOf(const Finding &finding);

/// What one run of the linter shows.
struct Survey {
  /// Sorted, with absolute paths, and without what the user has suppressed or already knows of.
  Report report;
  Outline outline{{}};
  /// How many findings each place has, before any is hidden.
  std::map<Place, size_t> found;
  /// The files that were not analysed whole.
  std::set<std::string> incomplete;
};

/// Lints the project with these texts in place of its files.
using Lint = llvm::function_ref<Survey(const std::map<std::string, std::string> &)>;

/// Names fixes that stand or fall together, by their place and title.
using Key = std::pair<Place, std::string>;

/// Why fixes were left out.
using Refusals = std::map<Key, std::string>;

struct Repair {
  Changes changes;
  size_t fixed = 0;
  Survey survey; ///< Of the fixed program.
  Refusals refused;
};

enum class Allowed : uint8_t { Safe, Unsafe };

/// Edits only files below `roots`.
Repair repair(Survey survey, Allowed allowed, std::span<const std::string> roots, Lint lint);

/// Notes and counts the findings whose fix was refused, in a report from before or after the
/// repair.
void explainRefusals(Report &report, const Refusals &refused);

/// Counts the findings with a fix of this kind.
size_t countFixes(const Report &report, Allowed kind, const Refusals &refused = {});

} // namespace cuvet::fix
