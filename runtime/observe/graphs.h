// The handlers of stream capture and of graphs.
//
// A graph is checked when it is launched: the first time, after any release, and after each of its
// first updates.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

Status onBeginCapture(Call &call);
Status onEndCapture(Call &call);
Status onInstantiate(Call &call);

// These change an executable graph.
Status onGraphUpdate(Call &call);
Status onChildUpdate(Call &call);
Status onKernelNodeUpdate(Call &call);
Status onCopyNodeUpdate(Call &call);
Status onFillNodeUpdate(Call &call);
/// Its struct says what the node is.
Status onAnyNodeUpdate(Call &call);
Status onNodeEnable(Call &call);

Status onGraphLaunch(Call &call);
Status onGraphDestroy(Call &call);

} // namespace cuvet::runtime
