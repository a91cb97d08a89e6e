#include "checks/wording.h"
#include "tool/cli/commands.h"
#include "tool/cli/parsing.h"
#include "tool/lint/lint.h"
#include "tool/project/files.h"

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

ExitCode check(CheckOptions &options) {
  std::optional<Settings> settings = options.selection.load(settingsFolder(options.request));
  if (!settings)
    return Trouble;
  llvm::Expected<project::Project> project = project::load(options.request);
  if (!project)
    return fail(llvm::toString(project.takeError()));

  llvm::Expected<frontend::Options> parsing = options.parsing.open();
  if (!parsing)
    return fail(llvm::toString(parsing.takeError()));
  const bool terminal = isatty(STDERR_FILENO);
  if (terminal)
    parsing->progress = showProgress;
  lint::Job job{std::move(*project), std::move(*settings), *parsing};
  job.dump = options.dump;
  job.exclude();
  std::vector<frontend::Result> results = lint::parse(job);
  if (terminal)
    llvm::errs() << "\r\033[K";
  auto [report, complete] = lint::analyze(job, std::move(results));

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
  options->parsing.addOptions(*command);
  options->selection.addOptions(*command);
  options->output.addOptions(*command);
  command->add_option("--dump", options->dump, "Print a stage of the analysis on stderr")
      ->check(CLI::IsMember({"ir", "summaries"}));
  command->footer(
      "Flags after -- are added to each file's own:\n  cuvet check src -- -DUSE_GPU -Ithird_party");
  command->callback([options, &exitCode] { exitCode = check(*options); });
}

} // namespace cuvet::cli
