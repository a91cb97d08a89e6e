#include "runtime/observe/polling.h"

#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"

namespace cuvet::runtime {

bool maySignalHost(const Movement &movement) {
  if (!session().hasHostMemory || movement.width * movement.rows > kLargestFlag)
    return false;
  const std::optional<Allocation> target = allocationAt(movement.destination.address);
  return target && target->isOnHost();
}

bool maySignalHost(const LaunchRecord &launch) {
  if (!session().hasHostMemory || launch.byFramework)
    return false;
  const std::optional<ptx::Signals> signals = signalsOf(launch);
  if (signals && signals->publishes)
    return true;
  // Many programs keep all their data in managed memory, so a plain kernel counts only if it, or
  // the buffer, is small.
  const bool anySize = !signals || signals->any || isOneWarp(launch.shape);
  bool found = false;
  const LockedState state;
  forEachWord(launch.arguments, [&](size_t, Word word) {
    if (const Allocation *target = state->memory.find(word); target && target->isOnHost())
      found |= anySize || target->space == Space::Pinned || target->bytes <= kLargestFlag;
  });
  return found;
}

bool maySignalHost(const Graph::Node &node) {
  return node.movement ? maySignalHost(*node.movement)
                       : node.launch.kernel && maySignalHost(node.launch);
}

bool mayWait(const LaunchRecord &launch) {
  return launch.kernel->hasPtx ? launch.kernel->signals.load().polls : maySignalHost(launch);
}

bool isOneWarp(const LaunchShape &shape) {
  constexpr uint64_t kWarp = 32;
  return volumeOf(shape.grid) * volumeOf(shape.block) <= kWarp;
}

} // namespace cuvet::runtime
