#include "tool/cli/parsing.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {

void Parsing::addOptions(CLI::App &command) {
  command
      .add_option("-j", options.jobs, "Files to parse at once (default: one for each processor)")
      ->type_name("N");
  CLI::Option *folder =
      command
          .add_option("--cache-dir", cacheDir,
                      "Where parses are kept (default: cuvet in XDG_CACHE_HOME or ~/.cache)")
          ->type_name("FOLDER");
  command.add_option("--cache-size", cacheBytes, "The most that the cache holds (default: 2GiB)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("SIZE");
  command.add_flag("--no-cache", noCache, "Neither read nor write the cache")->excludes(folder);
  command.add_flag_callback(
      "--no-shortcuts", [this] { options.shortcuts = false; },
      "Parse every library header in full, for each file");
}

llvm::Expected<frontend::Options> Parsing::open() const {
  frontend::Options opened = options;
  if (noCache)
    return opened;
  const std::string folder = cacheDir.empty() ? cache::Store::defaultFolder() : cacheDir;
  llvm::Error error = cache::Store::open(folder, cacheBytes).moveInto(opened.cache);
  if (error && !cacheDir.empty())
    return llvm::createStringError("cannot keep a cache in " + llvm::toString(std::move(error)));
  llvm::consumeError(std::move(error));
  return opened;
}

} // namespace cuvet::cli
