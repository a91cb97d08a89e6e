#include "runtime/host/heap.h"

#include <array>

namespace cuvet::runtime {
namespace {

// An address's low bits choose its slot, which holds the other bits above the size.
constexpr unsigned kAlignmentBits = 4;
constexpr unsigned kSlotBits = 20;
constexpr unsigned kSizeBits = 40;

std::array<uint64_t, size_t{1} << kSlotBits> slots;

std::atomic_ref<uint64_t> slotOf(uint64_t address) {
  return std::atomic_ref(slots[(address >> kAlignmentBits) % slots.size()]);
}

uint64_t tagOf(uint64_t address) { return address >> (kAlignmentBits + kSlotBits); }

bool isAligned(uint64_t address) { return address % (1U << kAlignmentBits) == 0; }

} // namespace

void addHeapBlock(uint64_t address, uint64_t bytes) {
  if (address != 0 && isAligned(address) && bytes >> kSizeBits == 0)
    slotOf(address).store(tagOf(address) << kSizeBits | bytes, std::memory_order_relaxed);
}

void dropHeapBlock(uint64_t address) {
  if (heapBlockAt(address))
    slotOf(address).store(0, std::memory_order_relaxed);
}

std::optional<uint64_t> heapBlockAt(uint64_t address) {
  if (!tracksHeap.load(std::memory_order_relaxed) || !isAligned(address))
    return std::nullopt;
  const uint64_t entry = slotOf(address).load(std::memory_order_relaxed);
  if (entry == 0 || entry >> kSizeBits != tagOf(address))
    return std::nullopt;
  return entry % (uint64_t{1} << kSizeBits);
}

} // namespace cuvet::runtime
