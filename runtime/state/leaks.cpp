#include "runtime/state/leaks.h"

#include <unordered_set>

namespace cuvet::runtime {

std::vector<LeakGroup> findLeaks(AllocationMap &allocations, bool all) {
  struct Site {
    LeakGroup group;
    std::unordered_set<Address> variables;
  };
  std::map<SiteId, Site> sites;
  allocations.forEach([&](const Allocation &allocation) {
    if (allocation.life != Life::Live || allocation.family < Family::Device ||
        allocation.origin == kNoSite || allocation.kind == Allocation::Kind::Imported)
      return;
    Site &site = sites[allocation.origin];
    if (site.group.count++ == 0)
      site.group.first = allocation;
    site.group.bytes += static_cast<int64_t>(allocation.bytes);
    site.variables.insert(allocation.variable);
  });

  std::vector<LeakGroup> leaks;
  for (const auto &[id, site] : sites)
    if (all || std::ssize(site.variables) < site.group.count)
      leaks.push_back(site.group);
  return leaks;
}

} // namespace cuvet::runtime
