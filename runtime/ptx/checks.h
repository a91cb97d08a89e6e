// The PTX that is added to a function: its checks, and what goes before and after its own code.
#pragma once

#include "runtime/ptx/edit.h"
#include "runtime/ptx/instrument.h"

namespace cuvet::ptx {

/// Adds the function's checks to `result`, and gives the edits that make them.
std::vector<Edit> addChecks(const Entry &function, std::span<const Parameter> parameters,
                            bool isKernel, Instrumented &result);

/// The variables that the checks of a whole module use.
std::string declareSupport(const Instrumented &result);
std::string declareExtraParameter(const Instrumented &result);

} // namespace cuvet::ptx
