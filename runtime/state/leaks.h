// Picks, from what is still allocated at exit, what the program has lost.
#pragma once

#include "runtime/state/allocation_map.h"

#include <vector>

namespace cuvet::runtime {

struct LeakGroup {
  Allocation first;
  int64_t count = 0;
  int64_t bytes = 0;
  std::vector<Address> overwritten; ///< Those whose variable was given a later one.
};

/// Groups live allocations by their stack. A group is lost if most of those whose variable was
/// given another show no sign of being kept elsewhere: no later use, and no reference. Others may
/// be kept for the program's whole life on purpose, and are given only with `all`.
std::vector<LeakGroup> findLeaks(AllocationMap &allocations, bool all);

} // namespace cuvet::runtime
