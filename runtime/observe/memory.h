// The handlers of calls that give out, take back or register memory and handles.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

Status onAllocate(Call &call);
Status onRelease(Call &call);
Status onRegister(Call &call);
/// Unregisters host memory, or asks for its device address.
Status onRegistered(Call &call);

/// Asks for the address of a module's or a library's variable.
Status onGetGlobal(Call &call);
Status onReserve(Call &call);
Status onMap(Call &call);
Status onUnmap(Call &call);
/// Gives out an address, as its first argument, that only the driver keeps track of.
Status onImport(Call &call);

/// Reports a stream or an event that the call is given after its release.
void checkHandles(Call &call);

} // namespace cuvet::runtime
