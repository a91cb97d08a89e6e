// Writes the Clang arguments under which a file reads as it does to its own compiler.
#pragma once

#include "tool/project/flags.h"
#include "tool/project/project.h"
#include "tool/project/toolkit.h"

namespace cuvet::project {

/// The toolkit that `flags` name, by --cuda-path, nvcc's place or an include folder; else the
/// machine's.
llvm::Expected<const Toolkit &> toolkitFor(const Flags &flags, ToolkitFinder &finder);

/// The toolkit's folders become system folders however `flags` pass them, since that is how later
/// stages tell library code from the user's.
Unit makeUnit(std::string file, std::string directory, const Flags &flags, const Toolkit &toolkit);

} // namespace cuvet::project
