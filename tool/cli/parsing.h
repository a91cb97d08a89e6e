// The options that say how files are parsed, and where their parses are kept.
#pragma once

#include "tool/cli/commands.h"
#include "tool/frontend/frontend.h"

#include <cstdint>
#include <string>

namespace cuvet::cli {

class Parsing {
public:
  void addOptions(CLI::App &command);

  /// Opens the cache. A folder that the user named has to work; the default one need not.
  llvm::Expected<frontend::Options> open() const;

  /// Does what --shard or --print-commands asks in place of a check, if either was given.
  std::optional<ExitCode> runInstead(const project::Project &project,
                                     const frontend::Options &opened) const;

private:
  frontend::Options options;
  std::string cacheDir;
  std::uint64_t cacheBytes = std::uint64_t{2} << 30U;
  bool noCache = false;
  /// Which of how many, counting from 1.
  unsigned shard = 0;
  unsigned shards = 0;
  bool printCommands = false;
};

} // namespace cuvet::cli
