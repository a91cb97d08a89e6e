// The handlers of calls that give out, take back or register memory and handles.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// A record of what this call has given out, in the thread's context.
Allocation madeBy(Call &call, Allocation::Kind kind);
void track(const Allocation &allocation);

Status onAllocate(Call &call);
Status onRelease(Call &call);
Status onRegister(Call &call);
/// Unregisters host memory, or asks for its device address.
Status onRegistered(Call &call);

/// Asks for the address of a module's or a library's variable.
Status onGetGlobal(Call &call);

Status onSetPointerAttribute(Call &call);

/// Reports a stream or an event that the call is given after its release.
void checkHandles(Call &call);

} // namespace cuvet::runtime
