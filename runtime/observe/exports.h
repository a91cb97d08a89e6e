// Keeps the red zone of an exported buffer from the process that imports it.
//
// The driver tells an importer the size with the zone. So the exporter leaves the program's own
// size in the run's folder, under a hash of the handle.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

Status onExportMemory(Call &call);

/// Sets the size of what cuIpcOpenMemHandle has opened.
void measureImport(const Call &call, Allocation &allocation);

} // namespace cuvet::runtime
