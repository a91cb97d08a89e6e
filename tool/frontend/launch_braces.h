// Reads `k<<<{x, y}, {16, 16}>>>()`, which nvcc accepts and Clang's parser does not, as if each
// list had `dim3` before it.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuvet::frontend {

void acceptLaunchBraces(clang::Preprocessor &preprocessor);

} // namespace cuvet::frontend
