// Finds, in the cache or by precompiling, the layers that a set of files can share.
#pragma once

#include "tool/frontend/sources.h"
#include "tool/frontend/workers.h"

#include <array>
#include <deque>

namespace cuvet::frontend {

/// For the host pass, and for the device pass.
using Chains = std::array<Chain, 2>;

struct Shared {
  std::deque<Layer> layers;
  /// For each unit.
  std::vector<Chains> chains;
};

Shared shareLayers(llvm::ArrayRef<const project::Unit *> units, const Sources &sources,
                   const cache::Store &store, cache::InputChecker &checker, Limits limits);

} // namespace cuvet::frontend
