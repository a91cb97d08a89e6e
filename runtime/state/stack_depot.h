// Stores each distinct call stack once, under a small id that stays valid for good.
#pragma once

#include "checks/facts.h"

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace cuvet::runtime {

/// Return addresses, innermost first.
struct Stack {
  static constexpr size_t kMaxFrames = 32;

  std::array<uint64_t, kMaxFrames> frames;
  size_t depth = 0;

  std::span<const uint64_t> view() const { return {frames.data(), depth}; }
};

/// Adds a word to a running hash.
constexpr uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

class StackDepot {
public:
  static constexpr size_t kCapacity = size_t{1} << 17;

  /// Gives `kNoSite` for a new stack once the depot is full.
  SiteId intern(std::span<const uint64_t> frames);
  /// Empty for an id that is not a stack's.
  std::span<const uint64_t> operator[](SiteId site) const;

private:
  std::unordered_multimap<uint64_t, SiteId> byHash;
  std::vector<std::vector<uint64_t>> stacks;
};

} // namespace cuvet::runtime
