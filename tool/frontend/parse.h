// Parses one file, once, and lowers what could be read.
#pragma once

#include "tool/frontend/sources.h"
#include "tool/frontend/templates.h"
#include "tool/frontend/user_files.h"
#include "tool/ir/module.h"

#include <optional>
#include <string>

namespace cuvet::frontend {

struct Pass {
  /// Absent if Clang could not start on the file.
  std::optional<ir::Module> module;
  /// The first error that may have cost part of the user's code.
  std::string cause;
  UserFiles files;
  /// Empty for the device pass, and for a file with errors.
  std::vector<Template> templates;
  /// How many of the layers were used.
  size_t layers = 0;
};

/// Uses as many of the layers of `sources` as turn out to fit. `skipLibraries` saves time as
/// shortcuts.h says.
Pass parse(const project::Unit &unit, Sources sources, bool skipLibraries);

} // namespace cuvet::frontend
