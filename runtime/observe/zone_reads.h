// Finds stray writes in red zones: when a buffer or its context ends, and under --deep after each
// kernel that runs unchanged. Zones are never read during a capture.
#pragma once

#include "runtime/state/launch_log.h"

namespace cuvet::runtime {

// For the current context, once its kernels have finished.
void checkRedZone(const Allocation &allocation);
void checkRedZones(Handle context);

/// Once for each context, and not behind a kernel that may wait for the host.
void loadZoneReader(Handle context);
/// Before the driver has a launch that runs unchanged.
void prepareZoneReads(Handle context, Handle stream);
/// Queues a kernel that reads the zones of the launch's buffers, in a loop's first rounds.
void readZonesAfter(const LaunchRecord &launch, Handle stream);
/// That kernel has found this byte changed.
void reportChangedZone(const LaunchRecord &launch, Address address);

} // namespace cuvet::runtime
