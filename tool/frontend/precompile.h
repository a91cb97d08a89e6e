// Has Clang make a layer.
#pragma once

#include "tool/frontend/sources.h"

namespace cuvet::frontend {

/// The encoded layer that adds `headers` to the layers of `sources`. `base` comes from `baseOf`,
/// with the device macros that are to precede those headers.
std::string precompile(project::Unit base, Sources sources, std::vector<std::string> headers);

} // namespace cuvet::frontend
