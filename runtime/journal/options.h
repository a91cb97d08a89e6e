// The options that change what libcuvet.so does, declared once for `cuvet run` and CUVET_OPTIONS.
#pragma once

#include "checks/report.h"
#include "checks/settings.h"

#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace cuvet::runtime {

constexpr const char *kOptionsVariable = "CUVET_OPTIONS";
/// Names the folder in which each process under `cuvet run` keeps its journal.
constexpr const char *kJournalVariable = "CUVET_JOURNAL";

/// Names cuvet.toml, which `cuvet run` has found. A path needs no quoting there.
constexpr const char *kConfigVariable = "CUVET_CONFIG";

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

/// Reads the text of CUVET_OPTIONS. Also reads the settings. Gives the error, or an empty string.
std::string parseOptions(const std::string &text, Options &options);

} // namespace cuvet::runtime
