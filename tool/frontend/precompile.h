// Has Clang make a layer.
#pragma once

#include "tool/frontend/sources.h"

namespace clang {
class CompilerInstance;
class Decl;
} // namespace clang

namespace cuvet::frontend {

/// The encoded layer that adds `headers` to the layers of `sources`. `base` comes from `baseOf`,
/// with the device macros that are to precede those headers.
std::string precompile(project::Unit base, Sources sources, std::vector<std::string> headers);

/// The same for the includes of one of a unit's openings.
std::string precompileOpening(project::Unit unit, Sources sources,
                              std::vector<std::string> includes);

/// The declarations of the user's that a parse has in its layers.
std::vector<clang::Decl *> loadUserCode(clang::CompilerInstance &compiler, const Chain &layers);

} // namespace cuvet::frontend
