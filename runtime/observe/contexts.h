// The handlers of calls that start and end contexts, and the last look at each before it ends.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

Status onPrimaryRetain(Call &call);
/// Resets or releases a device's primary context.
Status onPrimaryEnd(Call &call);
Status onContextDestroy(Call &call);
Status onContextDetach(Call &call);
Status onEnablePeerAccess(Call &call);

Status onGreenCreate(Call &call);
Status onGreenStreamCreate(Call &call);
Status onGreenDestroy(Call &call);

/// Arranges a last look at the device, for faults and red zones, before CUDA shuts down at exit.
void checkAtExit();

} // namespace cuvet::runtime
