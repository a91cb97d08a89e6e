#include "runtime/state/stack_depot.h"

#include <algorithm>
#include <numeric>

namespace cuvet::runtime {

SiteId StackDepot::intern(std::span<const uint64_t> frames) {
  const uint64_t hash = std::accumulate(frames.begin(), frames.end(), uint64_t{0}, mix);
  for (auto [entry, end] = byHash.equal_range(hash); entry != end; ++entry)
    if (std::ranges::equal((*this)[entry->second], frames))
      return entry->second;
  if (stacks.size() == kCapacity)
    return kNoSite;
  stacks.emplace_back(frames.begin(), frames.end());
  return byHash.emplace(hash, static_cast<SiteId>(stacks.size()))->second;
}

std::span<const uint64_t> StackDepot::operator[](SiteId site) const {
  if (site == kNoSite || site > stacks.size())
    return {};
  return stacks[site - 1];
}

} // namespace cuvet::runtime
