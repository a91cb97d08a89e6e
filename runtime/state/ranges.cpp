#include "runtime/state/ranges.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

bool conflict(const Range &left, const Range &right) {
  return (left.written || right.written) && !(left.atomic && right.atomic) && overlap(left, right);
}

} // namespace

std::optional<std::pair<Range, Range>> findConflict(std::span<const Range> first,
                                                    std::span<const Range> second) {
  struct Item {
    const Range *range;
    bool isFirst;

    std::pair<Range, Range> with(const Range &other) const {
      return isFirst ? std::pair(*range, other) : std::pair(other, *range);
    }
  };
  std::vector<Item> exact;
  for (const bool isFirst : {true, false})
    for (const Range &range : isFirst ? first : second) {
      const Item item{&range, isFirst};
      if (!range.vague) {
        exact.push_back(item);
        continue;
      }
      for (const Range &other : isFirst ? second : first)
        if (conflict(range, other))
          return item.with(other);
    }

  std::ranges::sort(exact, {}, [](const Item &item) { return item.range->begin; });
  // For each side, the range that ends last so far: of those that read, write, and write
  // atomically.
  std::array<std::array<const Range *, 3>, 2> furthest{};
  for (const Item &item : exact) {
    const Range &range = *item.range;
    for (const Range *other : furthest[!item.isFirst])
      if (other && conflict(range, *other))
        return item.with(*other);
    const Range *&known = furthest[item.isFirst][range.atomic ? 2 : range.written];
    known = known && known->end >= range.end ? known : &range;
  }
  return std::nullopt;
}

} // namespace cuvet::runtime
