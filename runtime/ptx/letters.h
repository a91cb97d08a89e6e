// The PTX that sends letters to the host.
#pragma once

#include <string>

namespace cuvet::ptx {

/// Declares the registers that checks and letters use, with no check failed yet.
std::string prologue();

/// Ends a function, at the label `$cv_end`. It sends a letter about the check that failed last,
/// unless another thread of the grid has sent one for the same check.
std::string epilogue(bool isKernel);

/// A whole module, with the kernel that takes a `ZoneList`.
std::string zoneReader();

} // namespace cuvet::ptx
