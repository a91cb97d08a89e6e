#include "runtime/state/launch_log.h"

namespace cuvet::runtime {

void LaunchLog::add(LaunchRecord &launch) {
  Slot &slot = ring[next % kCapacity];
  lost += !slot.finished;
  oldest += next - oldest == kCapacity;
  launch.number = next++;
  slot.launch = launch;
  slot.finished = false;
}

void LaunchLog::markExplained(uint64_t number) {
  LaunchRecord &launch = ring[number % kCapacity].launch;
  launch.explained |= launch.number == number;
}

void LaunchLog::finish(Handle context, std::optional<Handle> stream, uint64_t before) {
  for (uint64_t number = oldest; number < before; ++number) {
    Slot &slot = ring[number % kCapacity];
    slot.finished |= slot.launch.context == context && (!stream || slot.launch.stream == *stream);
  }
  while (oldest < next && ring[oldest % kCapacity].finished)
    ++oldest;
  if (oldest == next)
    lost = 0;
}

std::vector<LaunchRecord> LaunchLog::unfinished(Handle context) const {
  std::vector<LaunchRecord> launches;
  for (uint64_t number = oldest; number < next; ++number)
    if (const Slot &slot = ring[number % kCapacity];
        !slot.finished && slot.launch.context == context)
      launches.push_back(slot.launch);
  return launches;
}

} // namespace cuvet::runtime
