// The device's copy of which memory is a red zone or in quarantine, for the accesses whose pointer
// has no known origin. It may lag: an access that it forbids is still made, and judged on the host.
#pragma once

#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// The address of the current context's shadow, which is made on first use. Zero if it cannot be.
Address openShadow(Handle context);

/// Queues what has changed on the stream that a launch is about to use.
void updateShadow(Handle context, Handle stream);

} // namespace cuvet::runtime
