// The linter from end to end: a project and its settings in, a report out.
#pragma once

#include "checks/report.h"
#include "checks/settings.h"
#include "tool/frontend/frontend.h"

namespace cuvet::lint {

struct Job {
  project::Project project;
  Settings settings;
  frontend::Options parsing;
  size_t excluded = 0; ///< The files that the settings took out of the project.
  std::string dump;    ///< The stage to print on stderr, if any: "ir" or "summaries".

  /// Takes what the settings exclude out of the project.
  void exclude();
};

struct Outcome {
  /// Sorted, with absolute paths, and without what the user has suppressed.
  Report report;
  /// Whether every file was analysed whole.
  bool complete = false;
};

/// Parses the project's files. The results are in the project's order.
std::vector<frontend::Result> parse(const Job &job);

Outcome analyze(const Job &job, std::vector<frontend::Result> results);

} // namespace cuvet::lint
