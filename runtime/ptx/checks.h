// The PTX that is added to a function: its checks, and what goes before and after its own code.
#pragma once

#include "runtime/ptx/instrument.h"

namespace cuvet::ptx {

/// A failed check's number shares a register with the upper part of its address.
constexpr unsigned kCheckBits = 14;
constexpr size_t kMostChecks = (size_t{1} << kCheckBits) - 1;

/// Text that takes the place of a piece of a function, which may be empty.
struct Edit {
  std::string_view place;
  std::string text;
};

/// Adds the function's checks to `result`, and gives the edits that make them.
std::vector<Edit> addChecks(const Entry &function, std::span<const Parameter> parameters,
                            bool isKernel, bool lenient, Instrumented &result);

/// The variables that the checks of a whole module use.
std::string declareSupport(const Instrumented &result);
std::string declareExtraParameter(const Instrumented &result);

} // namespace cuvet::ptx
