// Puts instrumented copies of kernels into an executable graph, for --deep.
//
// The graph that it was made from is never changed. A copy keeps the bounds that it was first
// given, so what it reports is judged again by the allocations that there are then.
#pragma once

#include "runtime/state/state.h"

#include <cuda.h>

namespace cuvet::runtime {

/// `launch` has what the node runs now, with no arguments if the device may change them.
void instrumentNode(Handle graph, CUgraphNode node, const LaunchRecord &launch);

/// The graph has ended, or runs the program's own kernels again. Says so of each, given a reason.
void retireNodes(Handle graph, std::string_view reason = {});

/// Before the driver has the graph's launch.
void prepareNodes(Handle graph, const LaunchRecord &launch, Handle stream);

} // namespace cuvet::runtime
