// Watches a parse for signs that a layer is not what the file would have read by itself: the file
// does not include one of the layer's headers after all, or before it has, it defines a macro that
// the layer mentions or asks about one that the header defines. A layer of the user's code has to
// be one of the file's openings.
#pragma once

#include "tool/frontend/layer.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuvet::frontend {

/// Lowers `fitting` to the number of leading layers that have shown no such sign. `next` is the
/// layer that the parse is making, if any, which leaves the rest of the watch to its users.
void guardLayers(clang::Preprocessor &preprocessor, const Chain &layers, size_t &fitting,
                 Layer *next = nullptr);

} // namespace cuvet::frontend
