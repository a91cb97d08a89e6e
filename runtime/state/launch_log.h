// The launches that are not known to have finished, kept on the host because a faulted device can
// no longer be read. Only the latest are kept; the rest are counted.
#pragma once

#include "runtime/ptx/tracer.h"
#include "runtime/state/allocation_map.h"

#include <array>
#include <optional>
#include <vector>

namespace cuvet::runtime {

inline uint64_t volumeOf(const ptx::Extent &size) { return uint64_t{size[0]} * size[1] * size[2]; }

struct LaunchShape {
  ptx::Extent grid{1, 1, 1};
  ptx::Extent block{1, 1, 1};
  uint32_t sharedBytes = 0;
};

struct Graph;

struct LaunchRecord {
  std::shared_ptr<Kernel> kernel;
  std::shared_ptr<const Graph>
      graph; ///< Set for a graph's launch, which has no kernel, and its nodes.
  LaunchShape shape;
  std::vector<std::byte> arguments; ///< Laid out as the kernel's parameters are.
  SiteId site = kNoSite;
  Handle context = 0;
  Handle stream = 0;
  uint64_t number = 0;      ///< How many launches came before it.
  bool byFramework = false; ///< A Python package has made it, from code with no PTX.
  bool explained = false;   ///< It has a finding that accounts for any fault.
};

class LaunchLog {
public:
  static constexpr size_t kCapacity = 256;

  /// Numbers the launch, and keeps a copy.
  void add(LaunchRecord &launch);
  void markExplained(uint64_t number);

  /// How many launches there have been. A wait covers those that came before it began.
  uint64_t count() const { return next; }
  void finish(Handle context, std::optional<Handle> stream, uint64_t before);

  const LaunchRecord &latest() const { return ring[(next - 1) % kCapacity].launch; }
  /// Oldest first.
  std::vector<LaunchRecord> unfinished(Handle context) const;
  /// The latest unfinished launch in a stream that may wait for the host, or for later work.
  struct Waiting {
    Handle context = 0;
    Handle stream = 0;
    uint64_t number = 0;
  };
  /// These are kept however many launches follow them.
  const std::vector<Waiting> &waiting() const { return waits; }
  bool anyMayWait() const { return !waits.empty(); }
  void markMayWait(const LaunchRecord &launch);

  /// How many launches fell out of the log unfinished, since the last wait for all work.
  uint64_t dropped() const { return lost; }

private:
  struct alignas(64) Slot {
    LaunchRecord launch;
    bool finished = true;
  };

  std::array<Slot, kCapacity> ring;
  uint64_t oldest = 0; ///< Every launch before this one is finished or dropped.
  uint64_t next = 0;
  uint64_t lost = 0;
  std::vector<Waiting> waits;
};

} // namespace cuvet::runtime
