#include "checks/wording.h"
#include "tool/cli/commands.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {
namespace {

ExitCode explain(const std::string &name) {
  if (name.empty()) {
    for (const CheckInfo &info : catalogue())
      llvm::outs() << llvm::left_justify(info.name, 24) << info.summary << '\n';
    return Clean;
  }
  const std::optional<Check> check = findCheck(name);
  if (!check)
    return fail(unknownName("check", name, checkNames()));
  llvm::outs() << pageOf(*check);
  return Clean;
}

} // namespace

void addExplain(CLI::App &app, int &exitCode) {
  auto name = std::make_shared<std::string>();
  CLI::App *command = app.add_subcommand("explain", "List the checks, or print the page of one");
  command->add_option("check", *name, "A check's name")->type_name("CHECK");
  command->callback([name, &exitCode] { exitCode = explain(*name); });
}

} // namespace cuvet::cli
