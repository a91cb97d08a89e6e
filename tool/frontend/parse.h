// Parses one file, once, and lowers what could be read.
#pragma once

#include "tool/frontend/sources.h"
#include "tool/ir/module.h"

#include <optional>
#include <string>
#include <vector>

namespace cuvet::frontend {

struct Pass {
  /// Absent if Clang could not start on the file.
  std::optional<ir::Module> module;
  /// The first error that may have cost part of the user's code.
  std::string cause;
  /// The files read, apart from library headers.
  std::vector<std::string> userFiles;
  /// Whether those files ask which side they are compiled for.
  bool differsOnDevice = false;
};

/// `skipLibraries` saves time as shortcuts.h says.
Pass parse(const project::Unit &unit, const Sources &sources, bool skipLibraries);

} // namespace cuvet::frontend
