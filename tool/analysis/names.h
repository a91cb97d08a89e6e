// Ties the ids of one of the program's tables, which differ from run to run, to hashes that do not.
#pragma once

#include "tool/ir/hash.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace cuvet::analysis {

class Names {
public:
  /// Gives the next id to a name that is new, and says whether it was.
  std::pair<uint32_t, bool> add(ir::Hash name) {
    const auto [entry, added] = ids.try_emplace(name, hashes.size());
    if (added)
      hashes.push_back(name);
    return {entry->second, added};
  }

  ir::Hash operator[](uint32_t id) const { return hashes[id]; }
  /// Gives 0 for a name that nothing has.
  uint32_t find(ir::Hash name) const { return ids.lookup(name); }

private:
  std::vector<ir::Hash> hashes{0};
  llvm::DenseMap<ir::Hash, uint32_t> ids;
};

} // namespace cuvet::analysis
