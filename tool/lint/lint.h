// The linter from end to end: a project and its settings in, a report out.
#pragma once

#include "checks/settings.h"
#include "tool/fix/repair.h"
#include "tool/frontend/frontend.h"
#include "tool/lint/baseline.h"

namespace cuvet::lint {

struct Job {
  project::Project project;
  Settings settings;
  frontend::Options parsing;
  size_t excluded = 0; ///< The files that the settings took out of the project.
  std::string dump;    ///< The stage to print on stderr, if any: "ir" or "summaries".
  std::optional<Baseline> baseline;
  std::optional<Baseline> earlier; ///< What an earlier commit has besides.
  /// Why findings count as new in the files whose earlier state cannot be known.
  std::map<std::string, std::string> notComparable;
  /// If set, the job ends before the analysis unless only these files fail to parse whole.
  std::optional<std::set<std::string>> tolerated;

  /// Takes what the settings exclude out of the project.
  void exclude();
};

using fix::Survey;

/// Why a file was not analysed whole.
std::string describeGap(const frontend::Result &result);

/// Parses the project's files. The results are in the project's order.
std::vector<frontend::Result> parse(const Job &job);

/// Makes the job parse `buffers` in place of its files, and leave out what has no CUDA.
void prepare(Job &job, std::map<std::string, std::string> buffers);

Survey analyze(const Job &job, std::vector<frontend::Result> results);

/// Parses and analyses the project with `buffers` in place of its files.
Survey run(Job job, std::map<std::string, std::string> buffers);

/// Makes the baseline in `file` hold what `survey` found. It keeps its entries for the files and
/// checks that the job did not cover.
llvm::Error updateBaseline(const std::string &file, const Job &job, const Survey &survey);

} // namespace cuvet::lint
