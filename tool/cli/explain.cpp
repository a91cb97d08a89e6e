#include "checks/wording.h"
#include "tool/cli/commands.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {
namespace {

/// docs/checks/, by name.
constexpr std::pair<std::string_view, std::string_view> kPages[] = {
#include "pages.inc"
};

ExitCode explain(const std::string &name) {
  if (name.empty()) {
    for (const CheckInfo &info : catalogue())
      llvm::outs() << llvm::left_justify(info.name, 24) << info.summary << '\n';
    return Clean;
  }
  const auto *page =
      std::ranges::find(kPages, name, &std::pair<std::string_view, std::string_view>::first);
  if (page == std::end(kPages))
    return fail(unknownName("check", name, checkNames()));
  llvm::outs() << page->second;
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
