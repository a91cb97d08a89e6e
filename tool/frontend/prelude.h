// Precompiles what nvcc puts before every CUDA file, once for all the files that read it alike.
//
// Clang would accept a precompiled header under a -D that should have changed it. So the options
// that usually matter are the prelude's key, and a file whose other macros or include folders touch
// anything that the prelude read does without it. The result lives in memory, for one run.
#pragma once

#include "tool/cache/inputs.h"
#include "tool/project/project.h"

#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace cuvet::frontend {

/// The arguments under which a unit's prelude is precompiled.
using PreludeKey = std::vector<std::string>;
PreludeKey preludeKeyOf(const project::Unit &unit);

/// The unit to parse after that prelude, which may have redefined the key's macros.
project::Unit afterPrelude(project::Unit unit);

struct Prelude {
  /// Empty if the prelude has errors, which each file's own parse will then report.
  std::string precompiled;
  /// Every identifier that it holds or asks about.
  llvm::StringSet<> identifiers;
  /// The first component of every header name that it looks up.
  llvm::StringSet<> headerNames;
  cache::Inputs inputs;

  /// Whether `unit`, which has this prelude's key, would read the same prelude by itself.
  bool fits(const project::Unit &unit, llvm::vfs::FileSystem &files) const;
};

Prelude precompile(const PreludeKey &key);

} // namespace cuvet::frontend
