// The options that `check` and `run` share.
#include "checks/wording.h"
#include "tool/cli/commands.h"
#include "tool/project/files.h"
#include "tool/project/output.h"
#include "tool/project/toolkit.h"

#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {
namespace {

/// Asked before the work, which may take long or not be repeatable.
std::string objectionTo(const std::string &file) {
  if (project::kindOf(file) != project::FileKind::Other)
    return cat("'", printable(file), "' is named like a source, and would be overwritten");
  const std::error_code error = project::checkWritable(file);
  return error ? cat("cannot write ", printable(file), ": ", error.message()) : "";
}

} // namespace

void Selection::addOptions(CLI::App &command) {
  command.add_option("--config", config, "The settings (default: the nearest cuvet.toml upward)")
      ->type_name("FILE");
  const auto addList = [&](const char *name, std::vector<std::string> &names, const char *help) {
    command.add_option(name, names, help)
        ->type_name("CHECK")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check([](const std::string &check) {
          const auto found = findChecks({&check, 1});
          return found.index() == 0 ? "" : std::get<std::string>(found);
        });
  };
  addList("--select", only, "Run only these checks, whatever the settings say: leak,double-free");
  addList("--ignore", ignored, "Turn off these checks too");
}

std::optional<Settings> Selection::load(const std::string &folder) const {
  auto read = readSettings(config.empty() ? findSettings(folder) : config);
  if (const auto *message = std::get_if<std::string>(&read)) {
    fail(*message);
    return std::nullopt;
  }
  Settings &settings = std::get<Settings>(read);
  settings.select(std::get<0>(findChecks(only)), std::get<0>(findChecks(ignored)));
  if (settings.off.size() < catalogue().size())
    return std::move(settings);
  fail("every check is turned off");
  return std::nullopt;
}

void Output::addOptions(CLI::App &command) {
  command.add_option("--format", format, "The report's format: text, json, sarif or github")
      ->type_name("FORMAT")
      ->check([](const std::string &name) {
        return findFormat(name) ? "" : unknownName("format", name, kFormatNames);
      });
  command.add_option("--output", file, "Write the report to a file")
      ->type_name("FILE")
      ->check(objectionTo);
  command.add_flag("--no-fold", noFold,
                   "In text, list all that is alike, such as every unchecked-call");
}

bool Output::write(const Report &report, int descriptor) const {
  const std::string text =
      writeReport(report, *findFormat(format),
                  {.color = file.empty() && wantsColor(descriptor), .fold = !noFold});
  const std::error_code error = file.empty()
                                    ? project::writeTo(descriptor, text)
                                    : project::writeFile(file, text, project::Readers::Owner);
  if (error)
    fail(
        cat("cannot write ", file.empty() ? "the report" : printable(file), ": ", error.message()));
  return !error;
}

ExitCode fail(const std::string &message) {
  // Only the advice has a line break that is cuvet's own.
  llvm::StringRef cause = message;
  const std::string advice = project::adviceOnToolkit();
  const bool advises = cause.consume_back(advice);
  llvm::errs() << "cuvet: " << printable(cause) << (advises ? advice : "") << '\n';
  return Trouble;
}

} // namespace cuvet::cli
