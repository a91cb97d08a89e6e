#include "checks/order_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict streamRace(const Overlap &overlap) {
  if (overlap.later.by != Touch::By::Copy && overlap.later.by != Touch::By::Kernel)
    return std::nullopt;
  return overlapFault(Check::StreamRace, overlap,
                      cat(describe(overlap.later), " ", overlap.pointer.name, " in ",
                          overlap.later.stream, " while work in ", overlap.earlier.stream,
                          overlap.earlier.written ? " writes" : " reads",
                          " it; use one stream, or order the two with cudaStreamWaitEvent"));
}

} // namespace cuvet::rules
