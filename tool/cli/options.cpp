// The options that `check` and `run` share.
#include "checks/wording.h"
#include "tool/cli/commands.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {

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
  command.add_option("--output", file, "Write the report to a file")->type_name("FILE");
  command.add_flag("--no-fold", noFold, "List every unchecked-call and unchecked-launch in text");
}

bool Output::write(const Report &report, int descriptor) const {
  namespace fs = llvm::sys::fs;
  std::error_code error;
  if (!file.empty())
    error = fs::openFileForWrite(file, descriptor, fs::CD_CreateAlways, fs::OF_None,
                                 fs::owner_read | fs::owner_write);
  if (!error) {
    llvm::raw_fd_ostream out(descriptor, !file.empty());
    out << writeReport(report, *findFormat(format),
                       {.color = wantsColor(descriptor), .fold = !noFold});
    out.flush();
    error = out.error();
    out.clear_error();
  }
  if (error)
    fail("cannot write " + (file.empty() ? "the report" : file) + ": " + error.message());
  return !error;
}

ExitCode fail(const std::string &message) {
  llvm::errs() << "cuvet: " << message << '\n';
  return Trouble;
}

} // namespace cuvet::cli
