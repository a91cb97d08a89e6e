// The PTX that is added to a function: its checks, and what goes before and after its own code.
#pragma once

#include "runtime/ptx/edit.h"
#include "runtime/ptx/instrument.h"

namespace cuvet::ptx {

/// Adds the function's checks and accesses to those so far, and gives the edits that make them.
std::vector<Edit> addChecks(const Entry &function, std::span<const Parameter> parameters,
                            bool isKernel, Checks &result, Footprint &footprint);

/// The variables that the checks of a whole module use.
std::string declareSupport(const Checks &result);
std::string declareExtraParameter(const Checks &result);

} // namespace cuvet::ptx
