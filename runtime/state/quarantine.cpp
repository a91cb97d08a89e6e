#include "runtime/state/quarantine.h"

#include <set>

namespace cuvet::runtime {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kSmallestZone = 256;

/// What each of many allocations of this size takes.
constexpr uint64_t footprint(uint64_t bytes) {
  return sharesChunk(bytes) ? kChunkBytes / (kChunkBytes / roundUp(bytes, kAlignment))
                            : roundUp(bytes, kChunkBytes);
}

constexpr uint64_t costOf(uint64_t bytes, uint32_t zoneBytes) {
  return zoneBytes == 0 ? 0 : footprint(bytes + zoneBytes) - footprint(bytes);
}

} // namespace

std::optional<uint32_t> RedZoneBudget::grant(uint64_t bytes, SiteId site) {
  uint32_t &count = granted[site];
  if (bytes == 0 || bytes >> 62 != 0 || count == limits.perSite || zones == limits.zones)
    return std::nullopt;
  auto zoneBytes = static_cast<uint32_t>(roundUp(bytes + kSmallestZone, kAlignment) - bytes);
  const uint64_t slack = roundUp(bytes, kAlignment) - bytes;
  // No one zone takes much of the allowance.
  const uint64_t affordable = slackOnly ? 0 : (kAllowance - spent) / 16;
  if (costOf(bytes, zoneBytes) > affordable || (slackOnly && sharesChunk(bytes)))
    zoneBytes = static_cast<uint32_t>(slack);
  ++count;
  zones += zoneBytes != 0;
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
  blocks.push_back({base, bytes});
  std::vector<Address> evicted;
  for (; isFull(); blocks.pop_front())
    evicted.push_back(blocks.front().base);
  return evicted;
}

std::vector<Address> Quarantine::drain() {
  std::vector<Address> evicted;
  for (; !blocks.empty(); blocks.pop_front())
    evicted.push_back(blocks.front().base);
  return evicted;
}

std::optional<Quarantine::Block> Quarantine::reuse(uint64_t bytes) {
  // The best fit, and of those the latest. A whole chunk comes back from the device cleared.
  Block *best = nullptr;
  for (Block &block : blocks)
    if (!block.reused && sharesChunk(block.bytes) && bytes <= block.bytes &&
        (!best || block.bytes <= best->bytes))
      best = &block;
  if (!best)
    return std::nullopt;
  best->reused = true;
  return *best;
}

bool Quarantine::isFull() const {
  std::set<uint64_t> chunks;
  uint64_t shared = 0;
  for (const Block &block : blocks) {
    shared += sharesChunk(block.bytes) ? block.bytes : 0;
    for (uint64_t chunk = block.base / kChunkBytes; chunk * kChunkBytes < block.base + block.bytes;
         ++chunk)
      chunks.insert(chunk);
  }
  return blocks.size() > kMostBlocks || chunks.size() > kMostChunks || shared > kMostSharedBytes;
}

} // namespace cuvet::runtime
