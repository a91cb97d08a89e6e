// Red zones after device allocations, and the quarantine of freed ones.
//
// A correct program cannot tell: addresses keep their alignment, the driver's answers about sizes
// leave the zone out, a free still waits for the device, and both give way when memory runs out.
// Zones are filled on a stream of the runtime's own, and never during a capture.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// Passes an allocation on, with room for a red zone where it gets one.
Status forwardGuarded(Call &call, Allocation &allocation);
void armRedZone(Allocation &allocation);

/// Does the work of a free whose record is already released, unless that is left to the driver.
bool holdBack(Call &call, const Allocation &allocation);

/// Any other call that takes device memory, or asks how much is free.
Status onNeedsMemory(Call &call);
Status onGetAddressRange(Call &call);
Status onGetPointerAttribute(Call &call);
Status onGetPointerAttributes(Call &call);

} // namespace cuvet::runtime
