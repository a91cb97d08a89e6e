#include "tool/cli/parsing.h"

#include "checks/wording.h"

#include "llvm/Support/JSON.h"

#include <CLI/CLI.hpp>

namespace cuvet::cli {
namespace {

void addSize(CLI::App &command, const char *name, std::uint64_t &bytes, const char *help) {
  command.add_option(name, bytes, help)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("SIZE");
}

llvm::json::Value commandOf(const project::Unit &unit) {
  using llvm::json::fixUTF8;
  constexpr std::array kLanguages{"-xc", "-xc++", "-xcuda"};
  llvm::json::Array arguments{"clang", kLanguages[static_cast<size_t>(unit.language)]};
  for (const std::string &argument : unit.arguments)
    arguments.push_back(fixUTF8(argument));
  arguments.push_back(fixUTF8(unit.file));
  return llvm::json::Object{{"file", fixUTF8(unit.file)},
                            {"directory", fixUTF8(unit.directory)},
                            {"arguments", std::move(arguments)}};
}

} // namespace

void Parsing::addOptions(CLI::App &command) {
  command
      .add_option("-j", options.limits.processes,
                  "Files to parse at once (default: one for each processor)")
      ->type_name("N");
  CLI::Option *folder =
      command
          .add_option("--cache-dir", cacheDir,
                      "Where earlier work is kept (default: cuvet in XDG_CACHE_HOME or ~/.cache)")
          ->type_name("FOLDER");
  addSize(command, "--cache-size", cacheBytes, "The most that the cache holds (default: 2GiB)");
  CLI::Option *none =
      command.add_flag("--no-cache", noCache, "Neither read nor write the cache")->excludes(folder);
  const auto readShard = [this](const std::string &text) {
    const auto [which, count] = llvm::StringRef(text).split('/');
    if (which.getAsInteger(10, shard) || count.getAsInteger(10, shards) || shard < 1 ||
        shard > shards)
      throw CLI::ValidationError("--shard", "write I/N, where I is from 1 to N, as in 2/8");
  };
  command
      .add_option_function<std::string>("--shard", readShard,
                                        "Only parse this share of the files into the cache")
      ->type_name("I/N")
      ->excludes(none);
  command
      .add_option_function<unsigned>(
          "--time-limit",
          [this](unsigned time) { options.limits.time = std::chrono::seconds(time); },
          "The longest that parsing one file may take (default: 300)")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("SECONDS");
  addSize(command, "--memory-limit", options.limits.memoryBytes,
          "The most memory that a parse, or the analysis, may take (default: 8GiB)");
  command.add_flag("--print-commands", printCommands,
                   "Only print each file's flags as cuvet has understood them");
  command.add_flag("--print-parses", options.trace,
                   "Say what each parse costs, and which headers it finds precompiled");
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
  if (error && (!cacheDir.empty() || shards != 0))
    return llvm::createStringError("cannot keep a cache in " + llvm::toString(std::move(error)));
  llvm::consumeError(std::move(error));
  return opened;
}

std::optional<ExitCode> Parsing::runInstead(const project::Project &project,
                                            const frontend::Options &opened) const {
  if (printCommands) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    llvm::json::OStream out(stream, 2);
    out.array([&] {
      for (const project::Unit &unit : project.units)
        out.value(commandOf(unit));
    });
    llvm::outs() << printableJson(text) << "\n";
    return Clean;
  }
  if (shards == 0)
    return std::nullopt;
  // Which headers need a parse of their own is known only once all files have been read.
  project::Project share{.database = project.database};
  for (size_t index = shard - 1; index < project.units.size(); index += shards)
    share.units.push_back(project.units[index]);
  frontend::parseAll(share, opened, nullptr);
  llvm::outs() << cat("cuvet: parsed ", share.units.size(), " of ",
                      counted(project.units.size(), "file"),
                      " into the cache; a run without --shard checks them\n");
  return Clean;
}

} // namespace cuvet::cli
