// Marks the heap blocks that the runtime and the driver allocate, so that a search for the
// program's pointers can pass over them.
//
// Such a block ends in a trailer, and is cleared when it is freed. Lock-free, and safe before any
// constructor has run.
#pragma once

#include "runtime/host/driver_code.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace cuvet::runtime {

/// While one lives, this thread runs the runtime's or the driver's code, and not the program's.
class OwnHeapScope {
public:
  OwnHeapScope() : before(std::exchange(active, true)) {}
  ~OwnHeapScope() { active = before; }
  OwnHeapScope(const OwnHeapScope &) = delete;
  OwnHeapScope &operator=(const OwnHeapScope &) = delete;

  static bool isActive() { return active; }

private:
  static inline constinit thread_local bool active = false;
  bool before;
};

struct OwnTrailer {
  /// What `seal` holds in a trailer at this address.
  static constexpr uint64_t sealAt(uint64_t address) { return address ^ 0xc0ffee5ea1ed7a11; }

  uint64_t seal;
  uint64_t bytesBefore; ///< Not the block's address, which a search would take for a pointer.
};

/// Set at start-up, if the allocator can tell the size of a block.
inline constinit std::atomic<bool> marksOwnBlocks = false;
inline constinit std::atomic<bool> anyOwnBlocks = false;

/// What to add to the size of a block that the code at `caller` is about to allocate.
inline size_t ownTrailerBytes(size_t bytes, uint64_t caller) {
  return (OwnHeapScope::isActive() || isDriverCode(caller)) &&
                 marksOwnBlocks.load(std::memory_order_relaxed) && bytes >> 62 == 0
             ? sizeof(OwnTrailer) + (0 - bytes) % alignof(OwnTrailer)
             : 0;
}

/// As the next library's malloc_usable_size.
size_t usableSize(void *block);

void markOwnBlock(void *block);
/// Does nothing to a block of the program's.
void unmarkOwnBlock(void *block, bool clears);

} // namespace cuvet::runtime
