// How much device memory the runtime's guards may cost: red zones, and freed memory held back.
//
// The driver takes memory from the device in 2 MiB chunks. A zone goes into the slack that rounding
// leaves, and takes more only from a small allowance. What is held back can be given up at any
// time.
#pragma once

#include "runtime/state/allocation_map.h"

#include <deque>
#include <unordered_map>
#include <vector>

namespace cuvet::runtime {

constexpr uint64_t kChunkBytes = uint64_t{2} << 20;

/// Allocations of up to half a chunk share chunks. Larger ones take whole chunks.
constexpr bool sharesChunk(uint64_t bytes) { return bytes <= kChunkBytes / 2; }

constexpr uint64_t roundUp(uint64_t bytes, uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

class RedZoneBudget {
public:
  /// What all zones together may take beyond slack.
  static constexpr uint64_t kAllowance = kChunkBytes / 2;

  struct Limits {
    uint32_t zones = 1024;
    /// Filling and reading a zone costs more than the allocation does, so a loop has only its first
    /// rounds guarded.
    uint32_t perSite = 64;
  } limits;
  /// The program has asked how much memory is free, or has run out, so it may need every byte.
  bool slackOnly = false;

  /// The size of the zone for a new allocation, which may be zero. Nothing if it is not guarded.
  std::optional<uint32_t> grant(uint64_t bytes, SiteId site);
  void refund(uint64_t bytes, uint32_t zoneBytes);
  /// Guards no more allocations from this site.
  void exempt(SiteId site) { granted[site] = limits.perSite; }
  bool any() const { return zones != 0; }
  bool knows(SiteId site) const { return granted.contains(site); }

private:
  std::unordered_map<SiteId, uint32_t> granted;
  uint64_t spent = 0;
  uint32_t zones = 0;
};

constexpr RedZoneBudget::Limits kDeepLimits{8192, 8192};

/// Of one context.
class Quarantine {
public:
  static constexpr size_t kMostChunks = 8;
  static constexpr size_t kMostBlocks = 64;
  /// Of blocks that share chunks, which push later allocations into others.
  static constexpr uint64_t kMostSharedBytes = kChunkBytes / 2;

  struct Block {
    Address base = 0;
    uint64_t bytes = 0;
    bool reused = false; ///< Without the quarantine, a later allocation would have had it.
  };

  /// Gives the blocks that must now go back to the driver, oldest first. One may be this block.
  std::vector<Address> hold(Address base, uint64_t bytes);
  std::vector<Address> drain();
  bool empty() const { return blocks.empty(); }

  /// The block that the driver would have given to an allocation of this size, once for each block.
  std::optional<Block> reuse(uint64_t bytes);

private:
  bool isFull() const;

  std::deque<Block> blocks;
};

} // namespace cuvet::runtime
