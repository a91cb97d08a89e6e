#include "checks/patterns.h"
#include "checks/wording.h"
#include "tool/cli/commands.h"
#include "tool/cli/parsing.h"
#include "tool/cli/paths.h"
#include "tool/lint/earlier.h"
#include "tool/lint/lint.h"
#include "tool/project/files.h"

#include "llvm/ADT/StringExtras.h"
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
  Parsing parsing;
  Selection selection;
  Output output;
  std::string dump;
  std::optional<std::string> baseline;
  std::string newBaseline;
  std::optional<std::string> revision;
  bool fix = false;
  bool unsafeFixes = false;
  bool dryRun = false;
};

void showProgress(size_t done, size_t total, const std::string &file) {
  const size_t columns = llvm::sys::Process::StandardErrColumns();
  const std::string line = cat("[", done, "/", total, "] ", llvm::sys::path::filename(file).str());
  llvm::errs() << "\r\033[K" << printable(line).substr(0, (columns == 0 ? 80 : columns) - 1);
  if (done == total)
    llvm::errs() << "\r\033[K";
}

/// Where the search for cuvet.toml starts: in the deepest folder that holds all that was named.
std::string settingsFolder(const project::Request &request) {
  std::vector<std::string> paths = request.paths;
  if (paths.empty())
    paths.push_back(request.buildDir.empty() || !findSettings(".").empty() ? "."
                                                                           : request.buildDir);
  std::string folder = project::absolute(paths.front());
  for (const std::string &path : paths)
    while (folder.size() > 1 && !(llvm::sys::fs::is_directory(folder) &&
                                  project::isUnder(project::absolute(path), folder)))
      folder = llvm::sys::path::parent_path(folder).str();
  return folder;
}

/// Tells the job which findings are not news.
llvm::Error addKnown(lint::Job &job, const CheckOptions &options, const std::string &folder) {
  if (const std::string file = options.baseline.value_or(job.settings.baseline);
      !file.empty() && options.newBaseline.empty())
    if (llvm::Error error = lint::Baseline::read(file).moveInto(job.baseline))
      return error;
  if (!options.revision)
    return llvm::Error::success();
  return lint::addEarlier(job, options.request.paths.empty() ? "." : folder, *options.revision);
}

void tellUnsafeFixes(Report &report, size_t count) {
  report.tell("unsafeFixable", count, cat(count, " fixable only with --unsafe-fixes"));
}

/// Fixes the files and leaves in `survey` what remains, or else prints the patch.
llvm::Error applyFixes(lint::Job job, lint::Survey &survey, const std::string &folder,
                       fix::Allowed allowed, bool dryRun) {
  std::vector<std::string> roots{folder};
  for (const std::string &mark : {findUpward(folder, ".git"), job.settings.file})
    if (!mark.empty())
      roots.push_back(project::absolute(llvm::sys::path::parent_path(mark)));
  if (const std::string here = project::absolute(".");
      project::isUnder(folder, here) && here != "/")
    roots.push_back(here);
  job.tolerated = survey.incomplete;
  fix::Repair repair =
      fix::repair(survey, allowed, roots, [&](const auto &texts) { return lint::run(job, texts); });
  const size_t unsafe = fix::countFixes(repair.survey.report, fix::Allowed::Unsafe, repair.refused);
  if (!dryRun)
    survey = std::move(repair.survey);
  survey.report.tell(dryRun ? "fixable" : "fixed", repair.fixed,
                     cat(repair.fixed, dryRun ? " would be fixed" : " fixed"));
  fix::explainRefusals(survey.report, repair.refused);
  tellUnsafeFixes(survey.report, unsafe);
  if (!dryRun)
    return fix::writeFiles(repair.changes);
  const std::string patch = fix::writePatch(repair.changes);
  if (!isatty(STDOUT_FILENO))
    llvm::outs() << patch;
  else
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(patch).rtrim(), '\n'))
      llvm::outs() << printable(line.rtrim('\r')) << '\n';
  llvm::outs().flush();
  return llvm::Error::success();
}

void advise(Report &report, const project::Project &project) {
  const auto lacksFlags = [](const Gap &gap) {
    return llvm::any_of(
        std::array{"file not found", "undeclared identifier", "unknown type name"},
        [&](const char *sign) { return llvm::StringRef(gap.cause).contains(sign); });
  };
  if (project.database.empty() && llvm::any_of(report.gaps, lacksFlags))
    report.advice = "name the build's compile_commands.json with -p, or add what is missing as in "
                    "'cuvet check -- -isystem FOLDER -DNAME=1'";
}

ExitCode check(CheckOptions &options) {
  if (options.dryRun && !options.fix && !options.unsafeFixes)
    return fail("--dry-run requires --fix or --unsafe-fixes");
  const std::string folder = settingsFolder(options.request);
  std::optional<Settings> settings = options.selection.load(folder);
  if (!settings)
    return Trouble;
  lint::Job job{.settings = std::move(*settings), .dump = options.dump};
  if (llvm::Error error = project::load(options.request).moveInto(job.project))
    return fail(llvm::toString(std::move(error)));
  if (llvm::Error error = options.parsing.open().moveInto(job.parsing))
    return fail(llvm::toString(std::move(error)));
  if (isatty(STDERR_FILENO))
    job.parsing.progress = showProgress;
  job.exclude();
  if (const auto exitCode = options.parsing.runInstead(job.project, job.parsing))
    return *exitCode;
  if (job.project.units.empty() && job.project.headers.empty())
    return fail(cat("nothing was checked: '", job.settings.file, "' excludes ",
                    job.excluded == 1 ? "the only file" : cat("all ", job.excluded, " files")));
  if (llvm::Error error = addKnown(job, options, folder))
    return fail(llvm::toString(std::move(error)));

  lint::Survey survey = lint::run(job, {});
  Report &report = survey.report;
  if (!options.newBaseline.empty()) {
    if (llvm::Error error = lint::updateBaseline(options.newBaseline, job, survey))
      return fail(llvm::toString(std::move(error)));
    const size_t count = std::exchange(report.findings, {}).size();
    report.tell("inBaseline", count, cat(count, " written to the baseline"));
  } else if (options.fix || options.unsafeFixes) {
    const fix::Allowed allowed = options.unsafeFixes ? fix::Allowed::Unsafe : fix::Allowed::Safe;
    if (llvm::Error error = applyFixes(job, survey, folder, allowed, options.dryRun))
      return fail(llvm::toString(std::move(error)));
  } else {
    const size_t count = fix::countFixes(report, fix::Allowed::Safe);
    report.tell("fixable", count, cat(count, " fixable with --fix"));
    tellUnsafeFixes(report, fix::countFixes(report, fix::Allowed::Unsafe));
  }
  advise(report, job.project);
  shortenPaths(report);
  if (!options.output.write(report, options.dryRun ? STDERR_FILENO : STDOUT_FILENO))
    return Trouble;
  if (!report.findings.empty())
    return Findings;
  return survey.incomplete.empty() && !report.inconclusive ? Clean : Trouble;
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
  options->parsing.addOptions(*command);
  options->selection.addOptions(*command);
  options->output.addOptions(*command);
  CLI::Option *fix = command->add_flag("--fix", options->fix, "Apply the safe fixes");
  CLI::Option *unsafeFixes =
      command->add_flag("--unsafe-fixes", options->unsafeFixes,
                        "As --fix, and also those that may change what a correct program does");
  command->add_flag("--dry-run", options->dryRun, "Print the fixes as a patch, and change no file");
  CLI::Option *diff =
      command->add_option("--diff", options->revision, "Report only what is new since a git commit")
          ->type_name("REV");
  CLI::Option *baseline =
      command
          ->add_option("--baseline", options->baseline,
                       "Report only what is not in this file; '' turns off that of the settings")
          ->type_name("FILE");
  command->add_option("--write-baseline", options->newBaseline, "Accept today's findings")
      ->type_name("FILE")
      ->excludes(fix, unsafeFixes, diff, baseline);
  command->add_option("--dump", options->dump, "Print a stage of the analysis on stderr")
      ->check(CLI::IsMember({"ir", "summaries"}));
  command->footer(R"(Flags after -- are added to each file's own.
Exits 0 if clean, 1 for findings, and 2 if the call is wrong or a file could not be analysed.

Examples:
  cuvet check -p build                       All of build/compile_commands.json
  cuvet check src -- -DUSE_GPU -Iinclude     A folder, with no database
  cuvet check --diff origin/main             Only what this branch adds
  cuvet check --fix --dry-run                What --fix would change
  cuvet check --format sarif --output cuvet.sarif)");
  command->callback([options, &exitCode] { exitCode = check(*options); });
}

} // namespace cuvet::cli
