// What an instrumented kernel is told about the buffers of its pointer arguments.
#pragma once

#include "runtime/state/state.h"

namespace cuvet::runtime {

struct Bounds {
  Address start = 0; ///< Zero for a buffer that is not known.
  uint64_t bytes = UINT64_MAX;
  bool misaligned = false;
  uint32_t widest = 1; ///< The bytes of the widest access to it.
  uint64_t pitch = 0;  ///< Zero unless the kernel must keep out of the rows' padding.
  uint64_t rowBytes = 0;
};

/// By the offset of each pointer.
using ArgumentBounds = std::map<uint32_t, Bounds>;

ArgumentBounds findBounds(const LaunchRecord &launch, const ptx::Footprint &footprint);

/// Whether an access through `pointer`, whose address is computed from `inputs`, may be meant for
/// the other live buffer that it lands in. Programs do reach one buffer by its distance from
/// another.
bool mayBeMoved(const LaunchRecord &launch, Address pointer, const ptx::Inputs &inputs,
                const Allocation &target, uint32_t width);

/// The cheapest copy that can check them.
ptx::Variant variantFor(const ArgumentBounds &bounds);

/// The copy's extra parameter, with only its bounds and rows set.
std::vector<uint64_t> wordsFor(const Clone &clone, const ArgumentBounds &bounds);

} // namespace cuvet::runtime
