// Says which work may tell the host, through memory that the host polls, how far a stream has come,
// and which may itself poll.
//
// The host's polls are not seen, so all that comes before such work counts as finished.
#pragma once

#include "runtime/state/state.h"

namespace cuvet::runtime {

/// A write to host memory of up to this size may be a flag.
constexpr uint64_t kLargestFlag = 64;

bool maySignalHost(const Movement &movement);
/// Reads the kernel's PTX on first use.
bool maySignalHost(const LaunchRecord &launch);
bool maySignalHost(const Graph::Node &node);

/// Whether the kernel may wait for the host, or for work that has yet to be queued.
bool mayWait(const LaunchRecord &launch);

/// A kernel this small may do nothing but set a flag.
bool isOneWarp(const LaunchShape &shape);

} // namespace cuvet::runtime
