// A header is a library's by where it is found. `#pragma GCC system_header` in a project's own only
// asks the compiler for no warnings, but Clang would make all that follows a library's code.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuvet::frontend {

/// The pragma then holds only in another copy of a library's header, as in a vendored Thrust.
void limitSystemHeaderPragmas(clang::Preprocessor &preprocessor);

} // namespace cuvet::frontend
