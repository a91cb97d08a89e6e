#include "checks/wording.h"
#include "tool/analysis/analysis.h"
#include "tool/cli/commands.h"
#include "tool/frontend/frontend.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

#include <unistd.h>

namespace cuvet::cli {
namespace {

struct CheckOptions {
  project::Request request;
  frontend::Options parsing;
  Output output;
  std::string dump;
};

/// Shows the paths under the current folder as the user would type them.
class Paths {
public:
  Paths() {
    if (!llvm::sys::fs::real_path(".", here) && !here.ends_with("/"))
      here += '/';
  }

  std::string shorten(llvm::StringRef text) const {
    std::string shorter;
    for (size_t at = 0; here.size() > 1 && (at = text.find(here)) != llvm::StringRef::npos;
         text = text.drop_front(at + here.size()))
      shorter += text.take_front(at + (at == 0 || text[at - 1] == ' ' ? 0 : here.size()));
    return shorter + text.str();
  }

private:
  llvm::SmallString<256> here;
};

void showProgress(size_t done, size_t total, const std::string &file) {
  const size_t columns = llvm::sys::Process::StandardErrColumns();
  const std::string line = cat("[", done, "/", total, "] ", llvm::sys::path::filename(file).str());
  llvm::errs() << "\r\033[K" << printable(line).substr(0, (columns == 0 ? 80 : columns) - 1);
}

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
                   {"notInDatabase", project.notInDatabase.size()},
                   {"functions", outcome.functions},
                   {"overBudget", outcome.overBudget.size()}};
  return partial + failed == 0;
}

ExitCode check(CheckOptions &options) {
  llvm::Expected<project::Project> project = project::load(options.request);
  if (!project)
    return fail(llvm::toString(project.takeError()));

  const bool terminal = isatty(STDERR_FILENO);
  if (terminal)
    options.parsing.progress = showProgress;
  std::vector<frontend::Result> results;
  frontend::parseAll(*project, options.parsing,
                     [&](frontend::Result result) { results.push_back(std::move(result)); });
  std::ranges::sort(results, {}, &frontend::Result::index);
  std::vector<ir::Module> modules;
  for (frontend::Result &result : results)
    std::ranges::move(result.modules, std::back_inserter(modules));
  if (terminal)
    llvm::errs() << "\r\033[K";
  if (options.dump == "ir")
    for (const ir::Module &module : modules)
      llvm::errs() << ir::dump(module);

  analysis::Outcome outcome = analysis::analyze(std::move(modules), options.dump == "summaries");
  llvm::errs() << outcome.summaries;
  Report report{.findings = std::move(outcome.findings)};
  const bool complete = account(report, *project, results, outcome);

  const Paths paths;
  for (Finding &finding : report.findings) {
    finding.location.file = paths.shorten(finding.location.file);
    for (Note &note : finding.notes)
      note.location.file = paths.shorten(note.location.file);
  }
  for (Gap &gap : report.gaps)
    gap = {paths.shorten(gap.subject), paths.shorten(gap.cause)};
  sortFindings(report.findings);
  if (!options.output.write(report, STDOUT_FILENO))
    return Trouble;
  return !report.findings.empty() ? Findings : complete ? Clean : Trouble;
}

} // namespace

void addCheck(CLI::App &app, int &exitCode, std::vector<std::string> afterDashes) {
  auto options = std::make_shared<CheckOptions>();
  options->request.extraFlags = std::move(afterDashes);
  CLI::App *command = app.add_subcommand("check", "Find faults in source, with no GPU");
  command
      ->add_option("paths", options->request.paths,
                   "Files and folders (default: the database, or else this folder)")
      ->type_name("PATH");
  command->add_option("-p", options->request.buildDir, "A compile_commands.json, or its folder")
      ->type_name("BUILD");
  command
      ->add_option("-j", options->parsing.jobs,
                   "Files to parse at once (default: one for each processor)")
      ->type_name("N");
  options->output.addOptions(*command);
  command->add_option("--dump", options->dump, "Print a stage of the analysis on stderr")
      ->check(CLI::IsMember({"ir", "summaries"}));
  command->footer(
      "Flags after -- are added to each file's own:\n  cuvet check src -- -DUSE_GPU -Ithird_party");
  command->callback([options, &exitCode] { exitCode = check(*options); });
}

} // namespace cuvet::cli
