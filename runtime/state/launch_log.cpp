#include "runtime/state/launch_log.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

void prefetch(const void *start, size_t bytes) {
  constexpr size_t kLine = 64;
  constexpr size_t kMostBytes = 1024;
  for (size_t offset = 0; offset < std::min(bytes, kMostBytes); offset += kLine)
    __builtin_prefetch(static_cast<const char *>(start) + offset, 1);
}

} // namespace

void LaunchLog::add(LaunchRecord &launch) {
  Slot &slot = ring[next % kCapacity];
  lost += !slot.finished;
  oldest += next - oldest == kCapacity;
  launch.number = next++;
  slot.launch = launch;
  slot.finished = false;
  // In a program that works between its launches, a slot has left the cache by its next turn.
  const LaunchRecord &coming = ring[next % kCapacity].launch;
  prefetch(coming.kernel.get(), 1);
  prefetch(coming.arguments.data(), coming.arguments.capacity());
  prefetch(&ring[(next + 1) % kCapacity], sizeof(Slot));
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
  std::erase_if(waits, [&](const Waiting &launch) {
    return launch.context == context && (!stream || launch.stream == *stream) &&
           launch.number < before;
  });
}

void LaunchLog::markMayWait(const LaunchRecord &launch) {
  std::erase_if(waits, [&](const Waiting &earlier) {
    return earlier.context == launch.context && earlier.stream == launch.stream;
  });
  waits.push_back({launch.context, launch.stream, launch.number});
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
