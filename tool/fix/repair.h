// Applies safe fixes in memory until none is left. Each batch is kept only if the program, linted
// again, still parses and is rid of the findings, so that fixing twice changes nothing.
#pragma once

#include "checks/report.h"
#include "tool/fix/changes.h"
#include "tool/fix/outline.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace cuvet::fix {

/// What one run of the linter shows.
struct Survey {
  /// Sorted, with absolute paths, and without what the user has suppressed or already knows of.
  Report report;
  Outline outline{{}};
  /// How many findings each check has, before any is hidden.
  std::map<Check, size_t> found;
  /// The files that were not analysed whole.
  std::set<std::string> incomplete;
};

/// Lints the project with these texts in place of its files.
using Lint = llvm::function_ref<Survey(const std::map<std::string, std::string> &)>;

/// Names fixes that stand or fall together. It outlasts edits, as those move no line.
using Key = std::tuple<Check, std::string, uint32_t, std::string>;

/// Why safe fixes were left out.
using Refusals = std::map<Key, std::string>;

struct Repair {
  Changes changes;
  size_t fixed = 0;
  Survey survey; ///< Of the fixed program.
  Refusals refused;
};

/// Edits only files below `roots`.
Repair repair(Survey survey, std::span<const std::string> roots, Lint lint);

/// Notes and counts the findings whose fix was refused, in a report from before or after the
/// repair.
void explainRefusals(Report &report, const Refusals &refused);

} // namespace cuvet::fix
