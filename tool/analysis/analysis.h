// The linter's analysis: from the IR of every file to the findings of the whole program.
#pragma once

#include "checks/settings.h"
#include "tool/ir/module.h"

#include <string>
#include <vector>

namespace cuvet::analysis {

struct Outcome {
  std::vector<Finding> findings;
  size_t functions = 0; ///< That use CUDA, or that such a function calls.
  /// The functions that ran out of a budget, and so were analysed only in part.
  std::vector<std::pair<std::string, Location>> overBudget;
  std::string summaries; ///< Their text form, if it was asked for.
};

Outcome analyze(std::vector<ir::Module> modules, std::span<const Allocator> allocators,
                bool dumpSummaries = false);

} // namespace cuvet::analysis
