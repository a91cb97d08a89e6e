#include "runtime/observe/shadow.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/own.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

using Ranges = std::map<Address, Address>;

Ranges forbiddenIn(State &state, Handle context) {
  Ranges ranges;
  state.memory.forEach([&](const Allocation &allocation) {
    const Address end = allocation.base + allocation.bytes;
    if (allocation.context == context &&
        (allocation.quarantined || (allocation.life == Life::Live && allocation.redZoneBytes != 0)))
      ranges[allocation.quarantined ? allocation.base : end] = end + allocation.redZoneBytes;
  });
  return ranges;
}

/// Sets the entries of the ranges that `others` lacks. Each range ends with a granule.
void fill(Address shadow, const Ranges &ranges, const Ranges &others, bool forbids, Handle stream) {
  Ranges changed;
  std::ranges::set_difference(ranges, others, std::inserter(changed, changed.end()));
  for (const auto &[begin, end] : changed)
    for (Address next = begin; next < end;) {
      const uint64_t granule = next / ptx::kGranuleBytes;
      const uint64_t index = granule % ptx::kShadowEntries;
      const uint64_t count = next % ptx::kGranuleBytes != 0
                                 ? 1
                                 : std::clamp<uint64_t>((end - next) / ptx::kGranuleBytes, 1,
                                                        ptx::kShadowEntries - index);
      DRIVER(cuMemsetD32Async)(shadow + index * sizeof(uint32_t),
                               forbids ? ptx::shadowKey(next) : 0, count, at<CUstream_st>(stream));
      next = (granule + count) * ptx::kGranuleBytes;
    }
}

} // namespace

Address openShadow(Handle context) {
  if (const Address known = LockedState()->deep[context].shadow)
    return known;
  constexpr size_t kBytes = ptx::kShadowEntries * sizeof(uint32_t);
  static_assert(kBytes <= kChunkBytes);
  const Address shadow =
      allocateOwn(kChunkBytes); // Whole, to leave the packing of others as it is.
  if (shadow == 0)
    return 0;
  DRIVER(cuMemsetD8Async)(shadow, 0, kBytes, ownStream(context));
  const LockedState state;
  Address &known = state->deep[context].shadow;
  return known = known != 0 ? known : shadow;
}

void updateShadow(Handle context, Handle stream) {
  Ranges before;
  Ranges after;
  Address shadow = 0;
  {
    const LockedState state;
    DeepContext &deep = state->deep[context];
    if (std::exchange(deep.shadowVersion, state->guardChanges) == state->guardChanges)
      return;
    after = forbiddenIn(*state, context);
    before = std::exchange(deep.shadowed, after);
    shadow = deep.shadow;
  }
  fill(shadow, before, after, false, stream);
  fill(shadow, after, before, true, stream);
}

} // namespace cuvet::runtime
