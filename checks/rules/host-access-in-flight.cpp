#include "checks/order_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict hostAccessInFlight(const Overlap &overlap) {
  const Pointer &pointer = overlap.pointer;
  // A kernel that polls is meant to see what the host does meanwhile.
  if (overlap.later.by != Touch::By::Host || overlap.earlier.atomic || overlap.later.atomic ||
      (pointer.space != Space::Pinned && pointer.space != Space::Managed))
    return std::nullopt;
  return overlapFault(Check::HostAccessInFlight, overlap,
                      cat(describe(overlap.later), " ", pointer.name, " while queued work still ",
                          overlap.earlier.written ? "writes" : "reads", " it; synchronise ",
                          overlap.earlier.stream, " first"));
}

} // namespace cuvet::rules
