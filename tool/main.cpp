#include "checks/wording.h"
#include "tool/cli/commands.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

#include <algorithm>

#include <unistd.h>

namespace {
using namespace cuvet::cli;

/// Workers have handlers of their own.
[[noreturn]] void outOfMemory() {
  llvm::errs() << "cuvet: ran out of memory, so nothing was checked\n";
  _exit(Trouble);
}

/// Says more than the parser does of the commonest slips.
std::string explainMistake(const CLI::App *app, const CLI::Error &error) {
  const std::vector<std::string> extras = app->remaining(/*recurse=*/true);
  if (app->get_subcommands().empty()) {
    std::vector<std::string_view> names;
    for (const CLI::App *command : app->get_subcommands({}))
      names.emplace_back(command->get_name());
    return extras.empty()
               ? app->help()
               : cuvet::cat("cuvet: ", cuvet::unknownName("command", extras[0], names), "\n");
  }
  return cuvet::cat("cuvet: ", cuvet::printable(error.what()), "\n",
                    extras.empty() ? ""
                                   : "A compiler's flags, or a program to run, go after '--'. ",
                    "--help lists the options.\n");
}

} // namespace

int main(int argc, char **argv) {
  std::set_new_handler(outOfMemory);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { outOfMemory(); });
  // What follows "--" is a compiler's or a program's, so the parser never sees it.
  char **dashes = std::find(argv, argv + argc, std::string_view("--"));
  const std::vector<std::string> afterDashes(std::min(dashes + 1, argv + argc), argv + argc);

  CLI::App app("Finds CUDA memory misuse, in source and in running programs", "cuvet");
  app.set_version_flag("--version", "cuvet " CUVET_VERSION);
  app.require_subcommand(1);
  app.failure_message(explainMistake);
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
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail("cannot write to standard output: " + error.message());
  }
  return exitCode;
}
