#include "tool/cli/commands.h"
#include "tool/run/launcher.h"

#include <CLI/CLI.hpp>

#include <unistd.h>

namespace cuvet::cli {
namespace {

struct RunRequest {
  std::vector<std::string> command;
  runtime::Options options;
  Selection selection;
  Output output;
};

int runProgram(RunRequest &request) {
  if (request.command.empty())
    return fail("name the program after '--', as in: cuvet run -- ./program");
  std::optional<Settings> settings = request.selection.load(".");
  if (!settings)
    return Trouble;
  request.options.settings = std::move(*settings);
  const auto result = run::launch(request.command, request.options);
  if (const auto *error = std::get_if<std::string>(&result))
    return fail(*error);
  const auto &[report, exitCode] = std::get<run::Outcome>(result);
  return request.output.write(report, STDERR_FILENO) || exitCode != Clean ? exitCode : Trouble;
}

} // namespace

void addRun(CLI::App &app, int &exitCode, std::vector<std::string> afterDashes) {
  auto request = std::make_shared<RunRequest>(RunRequest{std::move(afterDashes)});
  CLI::App *command =
      app.add_subcommand("run", "Check a program as it runs: run -- PROGRAM [ARG...]");
  request->selection.addOptions(*command);
  request->output.addOptions(*command);
  runtime::addOptions(*command, request->options);
  command->callback([request, &exitCode] { exitCode = runProgram(*request); });
}

} // namespace cuvet::cli
