// Spares Clang some checks that it runs even with all warnings off. None changes the AST.
#pragma once

namespace cuvet::frontend {

/// Holds for the parses on this thread.
void skipWarnings(bool skip);

} // namespace cuvet::frontend
