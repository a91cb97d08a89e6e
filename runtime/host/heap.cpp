#include "runtime/host/heap.h"

#include <initializer_list>
#include <sys/mman.h>
#include <sys/resource.h>

namespace cuvet::runtime {
namespace {

// An address's low bits choose its slot, which holds the other bits above the size.
constexpr unsigned kAlignmentBits = 4;
constexpr unsigned kSlotBits = 20;
constexpr unsigned kSizeBits = 40;

constexpr size_t kSlots = size_t{1} << kSlotBits;
uint64_t *slots;

std::atomic_ref<uint64_t> slotOf(uint64_t address) {
  return std::atomic_ref(slots[(address >> kAlignmentBits) % kSlots]);
}

uint64_t tagOf(uint64_t address) { return address >> (kAlignmentBits + kSlotBits); }

bool isAligned(uint64_t address) { return address % (1U << kAlignmentBits) == 0; }

} // namespace

void startTrackingHeap() {
  // CUDA cannot start under such a limit, and a helper may need all that it leaves.
  constexpr rlim_t kLeastForCuda = rlim_t{256} << 20;
  for (const int resource : {RLIMIT_DATA, RLIMIT_AS})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < kLeastForCuda)
      return;
  void *table = mmap(nullptr, kSlots * sizeof *slots, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  slots = static_cast<uint64_t *>(table);
  tracksHeap = table != MAP_FAILED;
}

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
