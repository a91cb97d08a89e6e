// Says whether two pieces of work that nothing orders touch the same bytes, and reports those that
// do.
//
// A kernel takes part with the accesses that a trace of its PTX shows and those that it has
// recorded, unless it could order itself through memory. The state's lock must not be held.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/history.h"

namespace cuvet::runtime {

/// Reports a conflict if one is certain now, and says so. If not, it is looked for again in the
/// recordings of the two, once they have finished. `later` is this thread's own.
bool compare(Caller &caller, const std::shared_ptr<const Work> &earlier,
             const std::shared_ptr<const Work> &later);

/// Does that for the current context.
void settleSuspicions();

void report(const HostAccessInFlight &found);

} // namespace cuvet::runtime
