// The handlers of calls that show work to have finished, and of those that start and end contexts.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

/// A wait or a query, on a stream, an event or a whole context.
Status onWait(Call &call);
/// cuCtxSynchronize_v2, which names its context.
Status onContextWait(Call &call);
Status onEventRecord(Call &call);
/// Says that a successful copy to the host has waited for its stream.
void noteDownload(Call &call);

Status onPrimaryRetain(Call &call);
/// Resets or releases a device's primary context.
Status onPrimaryEnd(Call &call);
Status onContextDestroy(Call &call);
Status onEnablePeerAccess(Call &call);

/// Whether CUDA_LAUNCH_BLOCKING makes each launch wait for its kernel.
bool launchesBlock();

/// Arranges a last look at the device, for faults and red zones, before CUDA shuts down at exit.
void checkAtExit();

} // namespace cuvet::runtime
