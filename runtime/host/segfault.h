// Looks at each segfault before the program's own handler does, or before it ends the process.
//
// The signal then goes where it would have gone. A handler that the program installs later takes
// this one's place, as it would any other's.
#pragma once

#include "runtime/state/stack_depot.h"

namespace cuvet::runtime {

struct Segfault {
  uint64_t address = 0;
  bool written = false;
};

/// Runs on the signal's stack, which may be small.
using SegfaultFilter = bool (*)(const Segfault &segfault);
/// Runs on a large stack, and is given that of the faulting instruction.
using SegfaultExplainer = void (*)(const Segfault &segfault, const Stack &stack);

/// Only the first call has any effect.
void watchSegfaults(SegfaultFilter filter, SegfaultExplainer explainer);

} // namespace cuvet::runtime
