// Keeps what the analysis found in a program, for as long as its IR, the project's allocators and
// cuvet's analysis stay the same.
#pragma once

#include "tool/analysis/analysis.h"
#include "tool/frontend/frontend.h"

namespace cuvet::lint {

/// What `analyze` gives for the modules of `results`, from `store` if it is there.
analysis::Outcome remembered(const cache::Store &store, std::span<const frontend::Result> results,
                             std::span<const Allocator> allocators,
                             llvm::function_ref<analysis::Outcome()> analyze);

} // namespace cuvet::lint
