// The options that change what libcuvet.so does, declared once for `cuvet run` and CUVET_OPTIONS.
#pragma once

#include "checks/report.h"
#include "checks/settings.h"
#include "runtime/host/variables.h"

#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace cuvet::runtime {

struct Options {
  bool deep = false;
  bool abortOnError = false;
  bool allLeaks = false;
  bool noGuards = false;
  Settings settings;

  // For a process that reports by itself.
  Format format = Format::Text;
  std::string output;
};

/// Declares all but those that `cuvet run` shares with `cuvet check`.
void addOptions(CLI::App &app, Options &options);

/// What `parseOptions` reads back as these options, given their settings file.
std::string spell(const Options &options);

/// Reads the text of CUVET_OPTIONS, and the settings, which are looked for if no `settingsFile` is
/// given. Gives the error, or an empty string.
std::string parseOptions(const std::string &text, const char *settingsFile, Options &options);

} // namespace cuvet::runtime
