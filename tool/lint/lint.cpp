#include "tool/lint/lint.h"

#include "checks/suppressor.h"
#include "checks/wording.h"
#include "tool/analysis/analysis.h"

#include "llvm/Support/raw_ostream.h"

namespace cuvet::lint {
namespace {

/// Fills in how much was checked, and says whether that was everything.
bool account(Report &report, const project::Project &project,
             const std::vector<frontend::Result> &results, const analysis::Outcome &outcome) {
  std::array<uint64_t, 3> files{};
  for (const frontend::Result &result : results) {
    ++files[static_cast<size_t>(result.coverage)];
    if (result.coverage != frontend::Coverage::Whole)
      report.gaps.push_back(
          {result.file, cat(result.coverage == frontend::Coverage::Partial ? "partly" : "not",
                            " analysed: ", result.cause)});
  }
  for (const auto &[name, location] : outcome.overBudget)
    report.gaps.push_back({location.file, cat("'", name, "' at line ", location.line,
                                              " is too large to analyse whole")});
  const auto [whole, partial, failed] = files;
  report.coverage = cat(whole, " of ", counted(results.size(), "file"), " analysed whole");
  const auto add = [&](size_t count, std::string_view what) {
    if (count != 0)
      report.coverage += cat(", ", count, what);
  };
  add(partial, " in part");
  add(failed, " not at all");
  add(project.notInDatabase.size(), " more not in the database");
  add(outcome.overBudget.size(), cat(" of ", outcome.functions, " functions over budget"));
  report.counts = {{"whole", whole},
                   {"partial", partial},
                   {"failed", failed},
                   {"cached", llvm::count_if(results, std::mem_fn(&frontend::Result::reused))},
                   {"notInDatabase", project.notInDatabase.size()},
                   {"functions", outcome.functions},
                   {"overBudget", outcome.overBudget.size()}};
  return partial + failed == 0;
}

} // namespace

void Job::exclude() {
  const auto isExcluded = [&](const project::Unit &unit) { return settings.excludes(unit.file); };
  excluded += std::erase_if(project.units, isExcluded);
  std::erase_if(project.notInDatabase,
                [&](const std::string &file) { return settings.excludes(file); });

  std::vector<project::Header> headers;
  std::map<size_t, size_t> moved;
  for (size_t index = 0; index < project.headers.size(); ++index)
    if (!isExcluded(project.headers[index].unit)) {
      moved[index] = headers.size();
      headers.push_back(std::move(project.headers[index]));
    }
  for (project::Header &header : headers) {
    std::erase_if(header.includers, [&](size_t index) { return !moved.contains(index); });
    for (size_t &index : header.includers)
      index = moved[index];
  }
  excluded += project.headers.size() - headers.size();
  project.headers = std::move(headers);
}

std::vector<frontend::Result> parse(const Job &job) {
  std::vector<frontend::Result> results;
  frontend::parseAll(job.project, job.parsing,
                     [&](frontend::Result result) { results.push_back(std::move(result)); });
  std::ranges::sort(results, {}, &frontend::Result::index);
  return results;
}

Outcome analyze(const Job &job, std::vector<frontend::Result> results) {
  std::vector<ir::Module> modules;
  for (frontend::Result &result : results)
    std::ranges::move(result.modules, std::back_inserter(modules));
  if (job.dump == "ir")
    for (const ir::Module &module : modules)
      llvm::errs() << ir::dump(module);

  analysis::Outcome analysed =
      analysis::analyze(std::move(modules), job.settings.allocators, job.dump == "summaries");
  llvm::errs() << analysed.summaries;
  Outcome outcome{{.findings = std::move(analysed.findings)}};
  Report &report = outcome.report;
  outcome.complete = account(report, job.project, results, analysed);
  report.tell("excluded", job.excluded, cat(counted(job.excluded, "file"), " excluded"));
  sortFindings(report.findings);
  Sources sources(job.parsing.buffers);
  Suppressor(job.settings, sources).apply(report);
  return outcome;
}

} // namespace cuvet::lint
