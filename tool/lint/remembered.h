// Keeps what the analysis found in a program, for as long as its IR, the project's allocators and
// cuvet's analysis stay the same.
#pragma once

#include "tool/analysis/analysis.h"
#include "tool/frontend/frontend.h"

namespace cuvet::lint {

/// What the analysis gives for the modules of `results`, from the cache if it is there. It runs in
/// a worker, with the limits of parsing and the time of all those files, and the error says how
/// that failed.
llvm::Expected<analysis::Outcome> remembered(const frontend::Options &parsing,
                                             std::span<frontend::Result> results,
                                             std::span<const Allocator> allocators,
                                             bool dumpSummaries);

/// Reads an outcome as the cache holds it.
std::optional<analysis::Outcome> decodeOutcome(llvm::StringRef bytes);

} // namespace cuvet::lint
