// The handlers of calls that give addresses to memory that exists: the program's own physical
// memory, another process's, or a graphics API's.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

Status onReserve(Call &call);
Status onMap(Call &call);
Status onUnmap(Call &call);

/// Gives out an address, as its first argument, that cuMemFree takes back.
Status onImport(Call &call);

Status onGetResourcePointer(Call &call);
Status onUnmapResources(Call &call);
Status onUnregisterResource(Call &call);

} // namespace cuvet::runtime
