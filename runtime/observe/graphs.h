// The handlers of stream capture and of graphs.
//
// A graph's nodes are read from the driver when it is instantiated, however they were made, and
// checked when it is launched: the first time, and again after any release.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

Status onBeginCapture(Call &call);
Status onEndCapture(Call &call);
Status onInstantiate(Call &call);
/// Changes an executable graph, whose arguments are then no longer known.
Status onGraphUpdate(Call &call);
Status onGraphLaunch(Call &call);
Status onGraphDestroy(Call &call);

} // namespace cuvet::runtime
