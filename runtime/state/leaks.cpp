#include "runtime/state/leaks.h"

#include <algorithm>

namespace cuvet::runtime {

std::vector<LeakGroup> findLeaks(AllocationMap &allocations, bool all) {
  std::map<SiteId, std::map<Address, std::vector<const Allocation *>>> sites;
  allocations.forEach([&](const Allocation &allocation) {
    if (allocation.life == Life::Live && allocation.family >= Family::Device &&
        allocation.origin != kNoSite && allocation.kind != Allocation::Kind::Imported)
      sites[allocation.origin][allocation.variable].push_back(&allocation);
  });

  std::vector<LeakGroup> leaks;
  for (auto &[site, variables] : sites) {
    LeakGroup group{*variables.begin()->second.front()};
    size_t lost = 0;
    for (auto &[variable, blocks] : variables) {
      std::ranges::sort(blocks, {}, &Allocation::serial);
      for (size_t index = 0; index < blocks.size(); ++index) {
        const Allocation &block = *blocks[index];
        ++group.count;
        group.bytes += static_cast<int64_t>(block.bytes);
        if (index + 1 == blocks.size())
          continue;
        group.overwritten.push_back(block.base);
        // A block may be used once more after the next is allocated, to copy from it.
        const Allocation &later = *blocks[std::min(index + 2, blocks.size() - 1)];
        lost += !block.referenced && block.usedAfter < later.serial;
      }
    }
    if (all || 2 * lost > group.overwritten.size())
      leaks.push_back(std::move(group));
  }
  return leaks;
}

} // namespace cuvet::runtime
