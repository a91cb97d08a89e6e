#include "runtime/state/ranges.h"

#include <gtest/gtest.h>
#include <random>

namespace cuvet::runtime {
namespace {

bool conflict(const Range &left, const Range &right) {
  return overlap(left, right) && (left.written || right.written) && !(left.atomic && right.atomic);
}

TEST(Ranges, FindAConflictJustWhereSomePairHasOne) {
  std::mt19937 random(1);
  const auto some = [&] {
    std::vector<Range> ranges(random() % 6);
    for (Range &range : ranges) {
      range.begin = random() % 60;
      range.end = range.begin + 1 + random() % 12;
      range.written = random() % 2 != 0;
      range.atomic = range.written && random() % 2 != 0;
      range.vague = random() % 8 == 0;
    }
    return ranges;
  };
  for (int round = 0; round < 20000; ++round) {
    const std::vector<Range> first = some();
    std::vector<Range> second = some();
    bool expected = false;
    for (Range &right : second) {
      right.source.line = 2;
      for (const Range &left : first)
        expected |= conflict(left, right);
    }
    const auto found = findConflict(first, second);
    ASSERT_EQ(found.has_value(), expected) << round;
    ASSERT_TRUE(!found ||
                (conflict(found->first, found->second) && found->second.source.line == 2));
  }
}

} // namespace
} // namespace cuvet::runtime
