// Looks at each segfault before the program's own handler does, or before it ends the process.
//
// The signal then goes where it would have gone. The program sees and sets only its own
// handler, whenever it does so.
#pragma once

#include "runtime/state/stack_depot.h"

namespace cuvet::runtime {

struct Segfault {
  uint64_t address = 0;
  bool written = false;
  bool handled = false; ///< The program has a handler, which may mend it.
};

/// Runs on the signal's stack, which may be small.
using SegfaultFilter = bool (*)(const Segfault &segfault);
/// Whether the fault was the runtime's own doing, and so how its instruction is tried again.
enum class Resume : uint8_t {
  No,
  Again,
  Stepping, ///< To learn whether it is a poll, as stepper.h describes.
};
/// Runs on a large stack, and is given that of the faulting instruction.
using SegfaultExplainer = Resume (*)(const Segfault &segfault, const Stack &stack);

/// Only the first call has any effect.
void watchSegfaults(SegfaultFilter filter, SegfaultExplainer explainer);

/// Puts the program's own handler back for as long as it lives, if the signal is SIGSEGV.
class SteppedAside {
public:
  explicit SteppedAside(int signal);
  ~SteppedAside();
  SteppedAside(const SteppedAside &) = delete;
  SteppedAside &operator=(const SteppedAside &) = delete;

private:
  bool stepped;
};

} // namespace cuvet::runtime
