// The bytes that a piece of work touches, and where two pieces conflict.
#pragma once

#include "runtime/ptx/module.h"
#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// Bytes that work is certain to touch.
struct Range {
  Address begin = 0;
  Address end = 0;
  bool written = false;
  bool vague = false; ///< It touches some of these bytes, and not known which.
  ptx::SourceLine source;
  bool atomic = false;
};

/// Whether the two are certain to have a byte in common.
constexpr bool overlap(const Range &left, const Range &right) {
  const auto covers = [](const Range &outer, const Range &inner) {
    return !outer.vague && outer.begin <= inner.begin && inner.end <= outer.end;
  };
  if (left.vague || right.vague)
    return covers(left, right) || covers(right, left);
  return left.begin < right.end && right.begin < left.end;
}

/// A range of each that overlap, one of them written, and not both atomically. It takes the time of
/// a sort, provided that few are vague.
std::optional<std::pair<Range, Range>> findConflict(std::span<const Range> first,
                                                    std::span<const Range> second);

} // namespace cuvet::runtime
