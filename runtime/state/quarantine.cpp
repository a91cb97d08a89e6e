#include "runtime/state/quarantine.h"

#include <set>

namespace cuvet::runtime {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kSmallestZone = 256;

constexpr uint64_t roundUp(uint64_t bytes, uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// Allocations of up to half a chunk share chunks. Larger ones may each take whole chunks.
constexpr uint64_t footprint(uint64_t bytes) {
  return roundUp(bytes, bytes <= kChunkBytes / 2 ? kAlignment : kChunkBytes);
}

constexpr uint64_t costOf(uint64_t bytes, uint32_t zoneBytes) {
  return footprint(bytes + zoneBytes) - footprint(bytes);
}

} // namespace

uint32_t RedZoneBudget::grant(uint64_t bytes, SiteId site) {
  uint32_t &count = granted[site];
  if (bytes == 0 || bytes >> 62 != 0 || count == limits.perSite || zones == limits.zones)
    return 0;
  const auto zoneBytes = static_cast<uint32_t>(roundUp(bytes + kSmallestZone, kAlignment) - bytes);
  if (spent + costOf(bytes, zoneBytes) > limits.bytes)
    return 0;
  ++count;
  ++zones;
  spent += costOf(bytes, zoneBytes);
  return zoneBytes;
}

void RedZoneBudget::refund(uint64_t bytes, uint32_t zoneBytes) {
  zones -= zoneBytes != 0;
  spent -= costOf(bytes, zoneBytes);
}

std::vector<Address> Quarantine::hold(Address base, uint64_t bytes) {
  if (bytes > kMostChunks * kChunkBytes / 2)
    return {base};
  blocks.emplace_back(base, bytes);
  std::vector<Address> evicted;
  for (; blocks.size() > kMostBlocks || chunks() > kMostChunks; blocks.pop_front())
    evicted.push_back(blocks.front().first);
  return evicted;
}

std::vector<Address> Quarantine::drain() {
  std::vector<Address> evicted;
  for (; !blocks.empty(); blocks.pop_front())
    evicted.push_back(blocks.front().first);
  return evicted;
}

size_t Quarantine::chunks() const {
  std::set<uint64_t> held;
  for (const auto &[base, bytes] : blocks)
    for (uint64_t chunk = base / kChunkBytes; chunk * kChunkBytes < base + bytes; ++chunk)
      held.insert(chunk);
  return held.size();
}

} // namespace cuvet::runtime
