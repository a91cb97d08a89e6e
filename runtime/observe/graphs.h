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

// These change an executable graph, whose arguments are then no longer known.
/// Replaces all of it, or a child graph.
Status onGraphUpdate(Call &call);
Status onKernelNodeUpdate(Call &call);
/// Of a node that is no kernel.
Status onNodeUpdate(Call &call);
/// Its struct says what the node is.
Status onAnyNodeUpdate(Call &call);

Status onGraphLaunch(Call &call);
Status onGraphDestroy(Call &call);

} // namespace cuvet::runtime
