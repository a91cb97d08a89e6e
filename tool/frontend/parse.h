// Runs Clang over one file, once, and lowers what it could read.
//
// CUDA is read the way nvcc reads it, not the way Clang compiles it: see dialect/cuvet_prelude.h.
#pragma once

#include "tool/frontend/frontend.h"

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

Pass parse(const project::Unit &unit, bool devicePass, const Options &options);

} // namespace cuvet::frontend
