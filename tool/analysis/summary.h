// All that a caller needs to know of a function, in terms of its parameters and of memory on entry.
//
// It describes the run in which every CUDA call succeeds.
#pragma once

#include "tool/analysis/event.h"
#include "tool/analysis/region.h"
#include "tool/analysis/step.h"

namespace cuvet::analysis {

struct Summary {
  Terms terms;
  std::vector<Event> events;
  std::vector<Step> trace;
  /// What the function leaves in the regions that its caller can reach, or that it made.
  std::vector<std::pair<Term, Region>> regions;
  /// The member that each loaded pointer came from, and where it was loaded.
  llvm::DenseMap<Term, std::pair<FieldId, SiteId>> loads;
  Term result = kAbsent;
  Term returns = kTrue; ///< When it returns at all.
  Term reset = kFalse;
  /// Out-pointers that it never writes, though it allocates at `allocation`.
  llvm::SmallVector<uint32_t, 1> unwritten;
  SiteId allocation = kNoSite;
  uint32_t deviceSwitches = 0;
  bool clobbers = false; ///< It runs unknown code.
  bool mayFail = false;  ///< It returns a status that it has not checked.
  /// Its effects are not known, because it had errors or was too large. Its events still hold.
  bool opaque = false;
};

std::string dump(std::string_view function, const Summary &summary);

} // namespace cuvet::analysis
