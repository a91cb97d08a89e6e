#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

Pointer Allocation::factsAt(Address address) const {
  Pointer pointer{.space = space,
                  .family = family,
                  .allocator = allocator,
                  .life = life,
                  .origin = origin,
                  .freed = freed,
                  .tornDown = tornDown};
  if (kind == Kind::Mapped || kind == Kind::Registered)
    return pointer;
  pointer.offset = static_cast<int64_t>(address - base);
  pointer.extent = static_cast<int64_t>(bytes);
  if (pitch != 0)
    pointer.pitch = static_cast<int64_t>(pitch);
  return pointer;
}

AllocationMap::Records::iterator AllocationMap::firstAfter(Address address) {
  const auto next = records.upper_bound(address);
  return next != records.begin() && std::prev(next)->second.contains(address) ? std::prev(next)
                                                                              : next;
}

Allocation &AllocationMap::add(Allocation allocation) {
  forget(allocation.base, allocation.bytes + allocation.extraBytes());
  allocation.serial = ++serials;
  return records[allocation.base] = std::move(allocation);
}

void AllocationMap::forget(Address base, uint64_t bytes) {
  auto record = firstAfter(base);
  while (record != records.end() && (record->first <= base || record->first - base < bytes))
    record = records.erase(record);
}

void AllocationMap::release(Allocation &allocation, SiteId site) {
  allocation.life = Life::Freed;
  allocation.freed = site;
  released.emplace_back(allocation.base, allocation.serial);
  if (released.size() <= kRememberedReleases)
    return;
  const auto [base, serial] = released.front();
  released.pop_front();
  const auto oldest = records.find(base);
  if (oldest != records.end() && oldest->second.serial == serial &&
      oldest->second.life == Life::Freed && !oldest->second.quarantined &&
      &oldest->second != &allocation)
    records.erase(oldest);
}

Allocation *AllocationMap::find(Address address) { return findOverlap(address, 1); }

Allocation *AllocationMap::findOverlap(Address base, uint64_t bytes) {
  const auto record = firstAfter(base);
  if (record == records.end() || (record->first > base && record->first - base >= bytes))
    return nullptr;
  return &record->second;
}

Allocation *AllocationMap::findNear(Address address, uint64_t reach) {
  Allocation *nearest = nullptr;
  const auto consider = [&](Allocation &allocation, uint64_t distance) {
    if (allocation.life == Life::Live && distance <= reach) {
      nearest = &allocation;
      reach = distance;
    }
  };
  const auto next = records.upper_bound(address);
  if (next != records.end())
    consider(next->second, next->first - address);
  if (next != records.begin()) {
    Allocation &before = std::prev(next)->second;
    consider(before, before.contains(address) ? 0 : address - before.base - before.bytes);
  }
  return nearest;
}

Allocation *AllocationMap::findByLowHalf(uint32_t low) {
  Allocation *found = nullptr;
  for (auto &[base, allocation] : records) {
    const uint32_t offset = low - static_cast<uint32_t>(base);
    if (allocation.life != Life::Live || offset >= allocation.bytes)
      continue;
    if (offset == 0)
      return &allocation;
    // A large allocation holds most 32-bit values somewhere, which shows nothing.
    if (allocation.bytes <= uint64_t{64} << 20)
      found = &allocation;
  }
  return found;
}

} // namespace cuvet::runtime
