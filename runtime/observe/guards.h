// Red zones after device allocations, and the quarantine of freed ones.
//
// A correct program cannot tell: addresses keep their alignment, the driver's answers about sizes
// leave the zone out and those about a held block say that it is gone, a free still waits for the
// device, and what is held back gives way when memory runs out. Zones are filled on a stream of the
// runtime's own, and never during a capture.
//
// Under --deep, pinned and managed memory is padded to whole pages, so that it can be protected.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// Passes an allocation on, with room for a red zone where it gets one.
Status forwardGuarded(Call &call, Allocation &allocation);
void armRedZone(Allocation &allocation);
/// Gives a new buffer the stale contents that it would have had without the quarantine. Fresh
/// memory is mostly zero, which would hide a missing initialisation.
void inheritContents(const Allocation &allocation);

/// Does the work of a free whose record is already released, unless that is left to the driver.
bool holdBack(Call &call, const Allocation &allocation);

/// Gives the driver all the memory that the runtime can do without. Says whether there was any.
bool giveWay(bool patient);

Status onGetFreeMemory(Call &call);
Status onAttachMemory(Call &call);
Status onGetAddressRange(Call &call);
Status onGetPointerAttribute(Call &call);
Status onGetPointerAttributes(Call &call);

} // namespace cuvet::runtime
