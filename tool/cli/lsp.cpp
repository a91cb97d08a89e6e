#include "tool/cli/commands.h"
#include "tool/cli/parsing.h"
#include "tool/lsp/server.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {

void addLsp(CLI::App &app, int &exitCode, std::vector<std::string> afterDashes) {
  auto request = std::make_shared<project::Request>();
  auto parsing = std::make_shared<Parsing>();
  request->extraFlags = std::move(afterDashes);
  CLI::App *command = app.add_subcommand("lsp", "Serve an editor, over stdin and stdout");
  command->add_option("-p", request->buildDir, "A compile_commands.json, or its folder")
      ->type_name("BUILD");
  parsing->addOptions(*command);
  command->callback([request, parsing, &exitCode] {
    llvm::Expected<frontend::Options> options = parsing->open();
    if (!options)
      exitCode = fail(llvm::toString(options.takeError()));
    else
      exitCode = lsp::serve(*request, std::move(*options)) ? EXIT_SUCCESS : EXIT_FAILURE;
  });
}

} // namespace cuvet::cli
