// The handlers of calls that show work to have finished, and of those that start and end contexts.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// A wait or a query, on a stream, an event or a whole context.
Status onWait(Call &call);
/// cuCtxSynchronize_v2, which names its context.
Status onContextWait(Call &call);
Status onEventRecord(Call &call);
Status onElapsedTime(Call &call);
/// Remembers a wait on an event that has not been recorded. The first round of a loop may well
/// have one, so it is reported only if the event never is.
void noteAwaited(Call &call, Handle event);
/// Whether only this process can record it.
bool isOwnEvent(Handle event);
/// Reports that event, or with none all of them.
void checkUnrecorded(std::optional<Handle> event);
/// Says that a successful copy to the host has waited for its stream.
void noteDownload(Call &call);

/// A call by which memory may be written in ways that are not followed.
Status onUnseenWork(Call &call);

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
