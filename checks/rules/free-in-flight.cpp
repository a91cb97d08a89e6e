#include "checks/order_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict freeInFlight(const Overlap &overlap) {
  const std::string start = cat(describe(overlap.later), " ", overlap.pointer.name);
  if (overlap.later.by == Touch::By::QueuedFree)
    return overlapFault(Check::FreeInFlight, overlap,
                        cat(start, " in ", overlap.later.stream, " while work in ",
                            overlap.earlier.stream,
                            " still uses it; free it in that stream, or wait for an event there"));
  if (overlap.later.by != Touch::By::HostFree || overlap.earlier.by != Touch::By::Copy ||
      overlap.pointer.space != Space::Pinned)
    return std::nullopt;
  Fault fault = overlapFault(Check::FreeInFlight, overlap,
                             cat(start,
                                 " while a queued copy still uses it, and CUDA does not promise "
                                 "to wait; synchronise ",
                                 overlap.earlier.stream, " first"));
  fault.severity = Severity::Warning;
  return fault;
}

} // namespace cuvet::rules
