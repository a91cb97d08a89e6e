// Explains what host code does to CUDA's memory: a segfault on it, and `free` or `delete` of it.
//
// The program then goes on as it would alone, which is mostly to crash.
#pragma once

#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// Starts to watch for both. The first call puts a SIGSEGV handler in front of the program's.
void watchOnHost(const Allocation &allocation);

/// Lock-free, and quick enough for every `free` of the process. May say yes to other memory.
bool mayBeWatched(Address address);
void checkHostFree(Address address);

} // namespace cuvet::runtime
