// The options that say how files are parsed, and where their parses are kept.
#pragma once

#include "tool/frontend/frontend.h"

#include <cstdint>
#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace cuvet::cli {

class Parsing {
public:
  void addOptions(CLI::App &command);

  /// Opens the cache. A folder that the user named has to work; the default one need not.
  llvm::Expected<frontend::Options> open() const;

private:
  frontend::Options options;
  std::string cacheDir;
  std::uint64_t cacheBytes = std::uint64_t{2} << 30U;
  bool noCache = false;
};

} // namespace cuvet::cli
