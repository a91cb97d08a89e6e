// Explains a refused copy to or from a CUDA array.
#pragma once

#include "checks/fault.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

/// Asks the driver for the arrays' sizes. `transfer` has the facts of `movement`.
Verdict judgeArrays(const Transfer &transfer, const Movement &movement);

} // namespace cuvet::runtime
