// Explains what host code does to CUDA's memory: a segfault on it, and `free` or `delete` of it.
//
// The program then goes on as it would alone, which is mostly to crash.
#pragma once

#include "runtime/state/allocation_map.h"

#include <array>
#include <atomic>

namespace cuvet::runtime {

/// Starts to watch for both. The first call puts a SIGSEGV handler in front of the program's.
void watchOnHost(const Allocation &allocation);

/// Whether any watched allocation starts at an address with each low byte. CUDA's own all have
/// zero, as blocks of the heap seldom do.
inline constinit std::array<std::atomic<bool>, 256> watchedLowBytes{};

/// Lock-free. May say yes to other memory.
bool mayStartAllocation(Address address);
/// The same, and quick enough for every `free` of the process.
inline bool mayBeWatched(Address address) {
  return watchedLowBytes[address % watchedLowBytes.size()].load(std::memory_order_relaxed) &&
         address != 0 && mayStartAllocation(address);
}
void checkHostFree(Address address);

} // namespace cuvet::runtime
