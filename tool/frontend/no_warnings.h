// Spares Clang its check of each full expression for overflow, unsequenced changes and lossy
// conversions, which it makes even with all warnings off. That check only gives warnings.
#pragma once

namespace cuvet::frontend {

/// Holds for the parses on this thread.
void skipWarnings(bool skip);

} // namespace cuvet::frontend
