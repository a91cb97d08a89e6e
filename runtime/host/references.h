// Searches the program's own memory for pointers, as a conservative garbage collector would.
//
// Other threads may go on running. What they unmap meanwhile is passed over.
#pragma once

#include <cstdint>
#include <span>

namespace cuvet::runtime {

/// Addresses that a word may point into. Each list of them is sorted.
struct Referent {
  uint64_t base = 0;
  uint64_t bytes = 0;
  bool found = false;
};

void findReferences(std::span<const uint64_t> words, std::span<Referent> referents);

/// In all writable memory but that of the runtime and the driver. Of this thread's stack, only
/// what is above `frame` is the program's. Says whether it could.
bool findReferencesInProcess(std::span<Referent> referents, uint64_t frame);

} // namespace cuvet::runtime
