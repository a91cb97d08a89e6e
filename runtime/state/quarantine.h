// How much device memory the runtime's guards may cost: red zones, and freed memory held back.
//
// The driver takes memory from the device in 2 MiB chunks, so both are counted in those. Together
// they stay under 64 MiB, unless --deep raises the limits.
#pragma once

#include "runtime/state/allocation_map.h"

#include <deque>
#include <unordered_map>
#include <vector>

namespace cuvet::runtime {

constexpr uint64_t kChunkBytes = uint64_t{2} << 20;

class RedZoneBudget {
public:
  struct Limits {
    uint64_t bytes = uint64_t{32} << 20;
    uint32_t zones = 1024;
    /// Filling and reading a zone costs more than the allocation does, so a loop has only its first
    /// rounds guarded.
    uint32_t perSite = 64;
  } limits;

  /// The size of the zone for a new allocation, or zero where it gets none.
  uint32_t grant(uint64_t bytes, SiteId site);
  void refund(uint64_t bytes, uint32_t zoneBytes);
  /// Gives no more zones to allocations from this site.
  void exempt(SiteId site) { granted[site] = limits.perSite; }
  bool any() const { return zones != 0; }
  bool knows(SiteId site) const { return granted.contains(site); }

private:
  std::unordered_map<SiteId, uint32_t> granted;
  uint64_t spent = 0;
  uint32_t zones = 0;
};

constexpr RedZoneBudget::Limits kDeepLimits{uint64_t{512} << 20, 8192, 8192};

class Quarantine {
public:
  static constexpr size_t kMostChunks = 8;
  static constexpr size_t kMostBlocks = 64;

  /// Gives the blocks that must now go back to the driver, oldest first. One may be this block.
  std::vector<Address> hold(Address base, uint64_t bytes);
  std::vector<Address> drain();

private:
  size_t chunks() const;

  std::deque<std::pair<Address, uint64_t>> blocks;
};

} // namespace cuvet::runtime
