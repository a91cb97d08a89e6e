// Finds the statuses that nothing reads and the launches that no error query follows.
//
// Both ask only what may run after what, so they walk the IR's graph and need no values.
#pragma once

#include "tool/analysis/interpreter.h"

namespace cuvet::analysis {

/// Whether it gives the status that the runtime keeps of earlier calls.
bool isErrorQuery(const Routine &routine);

/// Runs after the summaries are made, which say whether a user's function can fail.
void checkStatuses(Context &context);

} // namespace cuvet::analysis
