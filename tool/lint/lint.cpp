#include "tool/lint/lint.h"

#include "checks/suppressor.h"
#include "checks/wording.h"
#include "tool/analysis/analysis.h"
#include "tool/fix/propose.h"
#include "tool/lint/remembered.h"
#include "tool/lint/uninstantiated.h"
#include "tool/project/files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace cuvet::lint {
namespace {

/// Fills in how much was checked.
void account(Report &report, const project::Project &project,
             const std::vector<frontend::Result> &results, const analysis::Outcome &outcome) {
  std::array<uint64_t, 3> files{};
  for (const frontend::Result &result : results) {
    ++files[static_cast<size_t>(result.coverage)];
    if (result.coverage == frontend::Coverage::Whole)
      continue;
    const bool alone = result.index >= project.units.size();
    report.gaps.push_back(
        {result.file,
         cat(describeGap(result),
             alone ? " (read by itself, as nothing that was parsed includes it)" : "")});
  }
  for (const auto &[name, location] : outcome.overBudget)
    report.gaps.push_back(
        {location.file, cat("'", name, "' at line ", location.line,
                            ", with what it calls, is too large to analyse whole")});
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
                   {"cachedFunctions", outcome.recalled},
                   {"overBudget", outcome.overBudget.size()}};
  if (!project.movedFrom.empty())
    report.gaps.push_back({project.database, cat("it was written for '", project.movedFrom,
                                                 "'; this copy is checked with its flags")});
  const size_t unrelated = project.withoutCuda + project.units.size() -
                           llvm::count_if(results, [&](const frontend::Result &result) {
                             return result.index < project.units.size();
                           });
  report.tell("withoutCuda", unrelated, cat(counted(unrelated, "file"), " without CUDA left out"));
}

llvm::Expected<analysis::Outcome> analyzeTogether(const Job &job,
                                                  std::span<frontend::Result> results) {
  return remembered(job.parsing, results, job.settings.allocators, job.dump == "summaries");
}

/// Where the whole program is too much for the analysis, takes each file by itself, and marks what
/// that loses in `results`.
analysis::Outcome analyzeWhatFits(const Job &job, std::span<frontend::Result> results) {
  llvm::Expected<analysis::Outcome> whole = analyzeTogether(job, results);
  if (whole)
    return std::move(*whole);
  const std::string cause = llvm::toString(whole.takeError());
  analysis::Outcome sum;
  for (frontend::Result &result : results) {
    llvm::Expected<analysis::Outcome> part =
        results.size() > 1 ? analyzeTogether(job, {&result, 1}) : llvm::createStringError(cause);
    if (!part) {
      result.coverage = frontend::Coverage::Failed;
      result.cause = llvm::toString(part.takeError());
      continue;
    }
    llvm::append_range(sum.findings, part->findings);
    llvm::append_range(sum.overBudget, part->overBudget);
    sum.functions += part->functions;
    sum.recalled += part->recalled;
    sum.summaries += part->summaries;
    if (result.coverage == frontend::Coverage::Whole) {
      result.coverage = frontend::Coverage::Partial;
      result.cause = "calls between files are not followed, since with all of them " + cause;
    }
  }
  return sum;
}

void printDump(llvm::StringRef text) {
  const auto lines = llvm::map_range(llvm::split(text, '\n'), printable);
  llvm::errs() << llvm::join(llvm::to_vector(lines), "\n");
}

void explainNew(Report &report, const Job &job) {
  std::map<std::string, std::string> left = job.notComparable;
  for (const Finding &finding : report.findings)
    if (auto entry = left.extract(finding.location.file))
      report.gaps.push_back(
          {entry.key(), cat("findings here may be old, but count as new: ", entry.mapped())});
}

std::set<std::string> incompleteOf(const std::vector<frontend::Result> &results) {
  std::set<std::string> files;
  for (const frontend::Result &result : results)
    if (result.coverage != frontend::Coverage::Whole)
      files.insert(result.file);
  return files;
}

} // namespace

std::string describeGap(const frontend::Result &result) {
  llvm::StringRef cause = result.cause;
  cause.consume_front(result.file + ": ");
  return cat(result.coverage == frontend::Coverage::Partial ? "partly" : "not",
             " analysed: ", cause.str());
}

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
  // Findings name a file itself, but Clang opens it by the project's name, which may be a link.
  frontend::Options parsing = job.parsing;
  if (!parsing.buffers.empty())
    for (const project::Unit &unit : job.project.units)
      if (llvm::SmallString<256> real; !llvm::sys::fs::real_path(unit.file, real))
        if (const auto buffer = parsing.buffers.find(real.c_str()); buffer != parsing.buffers.end())
          parsing.buffers.emplace(unit.file, buffer->second);
  std::vector<frontend::Result> results;
  frontend::parseAll(job.project, parsing,
                     [&](frontend::Result result) { results.push_back(std::move(result)); });
  std::ranges::sort(results, {}, &frontend::Result::index);
  return results;
}

Survey analyze(const Job &job, std::vector<frontend::Result> results) {
  std::vector<const ir::Module *> modules;
  for (const frontend::Result &result : results)
    llvm::append_range(modules, llvm::make_pointer_range(result.modules));
  if (job.dump == "ir")
    for (const ir::Module *module : modules)
      printDump(ir::dump(*module));
  Survey survey{.outline = fix::Outline(modules), .incomplete = incompleteOf(results)};
  // Most headers are read by many files.
  llvm::StringMap<std::string> absolute;
  for (const frontend::Result &result : results) {
    std::set<std::string> &files = survey.outline.units.emplace_back();
    for (const std::string &file : result.userFiles) {
      std::string &path = absolute[file];
      if (path.empty())
        path = project::absolute(file);
      files.insert(path);
    }
    survey.outline.files.insert(files.begin(), files.end());
  }

  if (job.tolerated && !std::ranges::includes(*job.tolerated, survey.incomplete))
    return survey;

  analysis::Outcome analysed = analyzeWhatFits(job, results);
  survey.incomplete = incompleteOf(results);
  printDump(analysed.summaries);
  Report &report = survey.report;
  report.findings = std::move(analysed.findings);
  account(report, job.project, results, analysed);
  // An editor has only some of the files, so it cannot tell what none of them instantiates.
  if (!job.parsing.editing)
    checkUninstantiated(report, job, results);
  report.tell("excluded", job.excluded, cat(counted(job.excluded, "file"), " excluded"));
  sortFindings(report.findings);
  for (const Finding &finding : report.findings)
    ++survey.found[fix::placeOf(finding)];

  Sources sources(job.parsing.buffers);
  Suppressor(job.settings, sources).apply(report);
  const auto subtract = [&](const std::optional<Baseline> &known, const char *name,
                            const char *phrase) {
    const size_t count = known ? known->subtractFrom(report.findings, sources) : 0;
    report.tell(name, count, cat(count, phrase));
  };
  subtract(job.baseline, "inBaseline", " in the baseline");
  subtract(job.earlier, "notNew", " not new");
  explainNew(report, job);
  fix::propose(report.findings, survey.outline, modules, sources);
  return survey;
}

void prepare(Job &job, std::map<std::string, std::string> buffers) {
  job.parsing.buffers = std::move(buffers);
  std::vector<std::string> &names = job.parsing.onlyLinkedTo.emplace();
  for (const Allocator &allocator : job.settings.allocators)
    names.insert(names.end(), {allocator.function, allocator.deallocator});
}

Survey run(Job job, std::map<std::string, std::string> buffers) {
  prepare(job, std::move(buffers));
  return analyze(job, parse(job));
}

llvm::Error updateBaseline(const std::string &file, const Job &job, const Survey &survey) {
  Baseline baseline{llvm::sys::path::parent_path(project::absolute(file)).str()};
  if (uint64_t size = 0; !llvm::sys::fs::file_size(file, size) && size != 0)
    if (llvm::Error error = Baseline::read(file).moveInto(baseline))
      return error;
  std::erase_if(baseline.entries, [&](const Identity &entry) {
    const std::string path = project::absolute(entry.file, baseline.folder);
    const std::optional<Check> check = findCheck(entry.check);
    return !llvm::sys::fs::exists(path) ||
           (check && !job.settings.off.contains(*check) && survey.outline.files.contains(path) &&
            !survey.incomplete.contains(path));
  });
  Sources sources;
  baseline.add(survey.report.findings, sources);
  return baseline.write(file);
}

} // namespace cuvet::lint
