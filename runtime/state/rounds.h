// Counts how often a costly check has been made of each thing, so that a loop pays for its first
// rounds only.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace cuvet::runtime {

class Rounds {
public:
  bool hasLeft(uint64_t key, uint32_t most) { return counts[key] < most; }
  /// Uses a round up, if there is one left.
  bool take(uint64_t key, uint32_t most) {
    uint32_t &count = counts[key];
    return count < most && ++count != 0;
  }

private:
  std::unordered_map<uint64_t, uint32_t> counts;
};

} // namespace cuvet::runtime
