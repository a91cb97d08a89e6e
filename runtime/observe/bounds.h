// What an instrumented kernel is told about the buffers of its pointer arguments.
//
// A pointer into the middle of a buffer may be another buffer's, moved; so such a launch has its
// bad accesses noted but not stopped.
#pragma once

#include "runtime/state/state.h"

namespace cuvet::runtime {

struct Bounds {
  Address start = 0; ///< Zero for a buffer that is not known.
  uint64_t bytes = UINT64_MAX;
  bool doubtful = false;
  bool misaligned = false;
  uint32_t widest = 1; ///< The bytes of the widest access to it.
  bool onHost = false;
  uint64_t pitch = 0; ///< Zero unless the kernel must keep out of the rows' padding.
  uint64_t rowBytes = 0;
};

/// By the offset of each pointer.
using ArgumentBounds = std::map<uint32_t, Bounds>;

ArgumentBounds findBounds(const LaunchRecord &launch, const ptx::Footprint &footprint);

/// The cheapest copy that can check them.
ptx::Variant variantFor(const ArgumentBounds &bounds);

/// The copy's extra parameter, with no serial number and no maps yet.
std::vector<uint64_t> wordsFor(const Clone &clone, const ArgumentBounds &bounds);

} // namespace cuvet::runtime
