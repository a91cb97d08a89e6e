// The linter's analysis: from the IR of every file to the findings of the whole program.
#pragma once

#include "checks/settings.h"
#include "tool/cache/store.h"
#include "tool/ir/module.h"

#include <string>
#include <vector>

namespace cuvet::analysis {

struct Outcome {
  std::vector<Finding> findings;
  size_t functions = 0; ///< That use CUDA, or that such a function calls.
  size_t recalled = 0;  ///< Those of them that an earlier run has analysed.
  /// The functions that ran out of a budget, and so were analysed only in part.
  std::vector<std::pair<std::string, Location>> overBudget;
  std::string summaries; ///< Their text form, if it was asked for.
};

struct Options {
  std::span<const Allocator> allocators;
  /// Keeps what is found of each function, for as long as `version` stays the same.
  const cache::Store &store;
  std::string_view version;
  bool dumpSummaries = false;
};

/// Takes modules of which only the heads are unpacked.
Outcome analyze(ir::Modules modules, const Options &options);

} // namespace cuvet::analysis
