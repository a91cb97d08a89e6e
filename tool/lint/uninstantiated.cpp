#include "tool/lint/uninstantiated.h"

#include "checks/suppressor.h"
#include "checks/wording.h"
#include "tool/lint/remembered.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

namespace cuvet::lint {
namespace {
using frontend::Guesses;
using frontend::Result;
using frontend::Template;

/// The others judge types and sizes, which a guess may have wrong.
constexpr std::array kRegardlessOfTypes{Check::ByValueAllocation, Check::DoubleFree,
                                        Check::UseAfterFree, Check::MismatchedFree,
                                        Check::UseAfterTeardown};

using Place = std::tuple<std::string, uint32_t, uint32_t>;
using Templates = std::map<Place, Template>;

Place placeOf(const Template &pattern) { return {pattern.file, pattern.line, pattern.column}; }

void dropInstantiated(Templates &templates, llvm::ArrayRef<Result> results) {
  for (const Result &result : results)
    for (const ir::Module &module : result.modules)
      for (const ir::Function &function : module.functions) {
        if (templates.empty())
          return;
        if (function.blocks.size == 0 || function.is(ir::Function::Library))
          continue;
        const ir::Site &site = module.sites[function.site];
        templates.erase({module.strings[site.file], site.line, site.column});
      }
}

bool isWithin(const Templates &templates, const Location &location) {
  const auto next = templates.upper_bound({location.file, location.line, UINT32_MAX});
  return next != templates.begin() && std::prev(next)->second.file == location.file &&
         location.line <= std::prev(next)->second.lastLine;
}

/// While it lives, the results of as few files as have all of `templates` include guessed
/// instances.
class GuessedProgram {
public:
  GuessedProgram(const Job &job, const Templates &templates, std::vector<Result> &results,
                 Guesses guesses)
      : job(job), templates(templates), results(results) {
    Job again{.project = {.database = job.project.database}, .parsing = job.parsing};
    again.parsing.guesses = guesses;
    again.parsing.onlyLinkedTo.reset();
    std::vector<Result *> chosen;
    Templates left = templates;
    for (Result &result : results) {
      const size_t before = left.size();
      for (const Template &pattern : result.templates)
        left.erase(placeOf(pattern));
      if (left.size() == before)
        continue;
      chosen.push_back(&result);
      again.project.units.push_back(job.project.unitAt(result.index));
    }
    for (Result &guessed : parse(again))
      if (!guessed.modules.empty())
        replacements.emplace_back(chosen[guessed.index], std::move(guessed.modules));
    exchange();
  }
  GuessedProgram(const GuessedProgram &) = delete;
  ~GuessedProgram() { exchange(); }

  /// The faults in the templates, or nothing if the analysis did not run to its end.
  std::optional<std::vector<Finding>> findings() const {
    std::optional<analysis::Outcome> outcome = llvm::expectedToOptional(
        remembered(job.parsing, results, job.settings.allocators, /*dumpSummaries=*/false));
    if (!outcome)
      return std::nullopt;
    const auto isInTemplate = [&](const auto &part) { return isWithin(templates, part.location); };
    std::erase_if(outcome->findings, [&](const Finding &finding) {
      return !llvm::is_contained(kRegardlessOfTypes, finding.check) ||
             !(isInTemplate(finding) || llvm::any_of(finding.notes, isInTemplate));
    });
    return std::move(outcome->findings);
  }

private:
  void exchange() {
    for (auto &[result, modules] : replacements)
      result->modules.swap(modules);
  }

  const Job &job;
  const Templates &templates;
  std::vector<Result> &results;
  std::vector<std::pair<Result *, ir::Modules>> replacements;
};

/// Adds the findings, and gives the templates that remain unchecked.
Templates checkByGuess(Report &report, const Job &job, const Templates &templates,
                       std::vector<Result> &results) {
  std::optional<GuessedProgram> program(std::in_place, job, templates, results, Guesses::Alike);
  Templates left = templates;
  dropInstantiated(left, results);
  const auto found = left.size() == templates.size() ? std::nullopt : program->findings();
  if (!found)
    return templates;
  if (found->empty())
    return left;
  // The author may never mean two values to be alike, as in <bool OnHost, bool OnDevice>.
  const auto confirmed = program.emplace(job, templates, results, Guesses::Varied).findings();
  if (!confirmed)
    return templates;
  for (const Finding &finding : *found)
    if (llvm::any_of(*confirmed, [&](const Finding &other) {
          return other.check == finding.check && other.location == finding.location;
        }))
      report.findings.push_back(finding);
  return left;
}

/// As opposed to one that is only included, whose users may not be among the project's files.
bool isToBeChecked(const project::Project &project, const std::string &file) {
  for (size_t index = 0; index < project.units.size() + project.headers.size(); ++index)
    if (llvm::sys::fs::equivalent(project.unitAt(index).file, file))
      return true;
  return false;
}

void addGaps(Report &report, const Job &job, const Templates &templates) {
  Sources sources(job.parsing.buffers);
  Suppressor suppressor(job.settings, sources);
  std::map<std::string, std::string> byFile;
  for (const Template &pattern : llvm::make_second_range(templates)) {
    const auto isSilenced = [&](Check check) {
      return suppressor.hides(
          {.check = check, .location = {pattern.file, pattern.line}, .function = pattern.name});
    };
    if (llvm::all_of(kRegardlessOfTypes, isSilenced))
      continue;
    std::string &names = byFile[pattern.file];
    names += cat(names.empty() ? "'" : ", '", pattern.name, "' at line ", pattern.line);
  }
  for (const auto &[file, names] : byFile) {
    report.gaps.push_back({file, "templates not analysed, as no file instantiates them", names});
    report.inconclusive = report.inconclusive || isToBeChecked(job.project, file);
  }
}

} // namespace

void checkUninstantiated(Report &report, const Job &job, std::vector<Result> &results) {
  Templates templates;
  for (const Result &result : results)
    for (const Template &pattern : result.templates)
      templates.try_emplace(placeOf(pattern), pattern);
  dropInstantiated(templates, results);
  std::erase_if(templates,
                [&](const auto &entry) { return job.settings.excludes(entry.second.file); });

  const Templates left =
      templates.empty() ? templates : checkByGuess(report, job, templates, results);
  addGaps(report, job, left);
  const size_t guessed = templates.size() - left.size();
  report.tell("templatesGuessed", guessed, cat(counted(guessed, "template"), " checked in part"));
  report.tell("templatesNotAnalysed", left.size(),
              cat(counted(left.size(), "template"), " not analysed"));
}

} // namespace cuvet::lint
