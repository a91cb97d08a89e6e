// The handlers of calls that show work to have finished.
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
/// Remembers a wait on an event that has not been recorded, until it is.
void noteAwaited(Call &call, Handle event);
/// Whether only this process can record it.
bool isOwnEvent(Handle event);
/// Such a wait is legal, as in a ring with a slot to spare. So it is reported only at exit, as the
/// likely cause of a race that was found.
void reportUnrecorded();
/// The event is being destroyed, so it never will be recorded.
void closeEvent(Handle event);
/// Says that a successful copy to the host has waited for its stream.
void noteDownload(Call &call);

/// A call by which memory may be written in ways that are not followed.
Status onUnseenWork(Call &call);

/// Whether CUDA_LAUNCH_BLOCKING makes each launch wait for its kernel.
bool launchesBlock();

} // namespace cuvet::runtime
