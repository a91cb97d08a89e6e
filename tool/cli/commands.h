// The subcommands of `cuvet`. Each adds itself to the parser, and sets the exit code when it runs.
#pragma once

#include "checks/report.h"
#include "checks/settings.h"

#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace cuvet::cli {

enum ExitCode : int { Clean = 0, Findings = 1, Trouble = 2 };

void addCheck(CLI::App &app, int &exitCode, std::vector<std::string> afterDashes);
void addRun(CLI::App &app, int &exitCode, std::vector<std::string> afterDashes);
void addExplain(CLI::App &app, int &exitCode);
void addLsp(CLI::App &app, int &exitCode, std::vector<std::string> afterDashes);

/// The options that say which settings and checks apply.
struct Selection {
  std::string config;
  std::vector<std::string> only;
  std::vector<std::string> ignored;

  void addOptions(CLI::App &command);
  /// The settings for `folder`, with these options on top. Gives none after saying why.
  std::optional<Settings> load(const std::string &folder) const;
};

/// The options that say how and where a report is written.
struct Output {
  std::string format = "text";
  std::string file;
  bool noFold = false;

  void addOptions(CLI::App &command);
  /// Writes to `file`, or else to a descriptor. Says whether it could, having said why not.
  bool write(const Report &report, int descriptor) const;
};

/// Tells the user why a command cannot go on.
ExitCode fail(const std::string &message);

} // namespace cuvet::cli
