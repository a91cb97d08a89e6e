#include "tool/cli/commands.h"

#include <CLI/CLI.hpp>

#include <algorithm>

int main(int argc, char **argv) {
  using namespace cuvet::cli;
  // What follows "--" is a compiler's or a program's, so the parser never sees it.
  char **dashes = std::find(argv, argv + argc, std::string_view("--"));
  const std::vector<std::string> afterDashes(std::min(dashes + 1, argv + argc), argv + argc);

  CLI::App app("Finds CUDA memory misuse, in source and in running programs", "cuvet");
  app.set_version_flag("--version", "cuvet " CUVET_VERSION);
  app.require_subcommand(1);
  int exitCode = Clean;
  addCheck(app, exitCode, afterDashes);
  addRun(app, exitCode, afterDashes);
  addExplain(app, exitCode);
  addLsp(app, exitCode, afterDashes);
  app.footer(R"(Examples:
  cuvet check                  Lint the project in this folder; needs no GPU
  cuvet run -- ./program       Check a program as it runs; needs no rebuild
  cuvet explain leak           What a check reports, and how to mend it
  cuvet check --help           The options of a command)");
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? Clean : Trouble;
  }
  return exitCode;
}
