// The findings that need what the whole program does with a member: see members.h.
#pragma once

#include "tool/analysis/context.h"

namespace cuvet::analysis {

/// The members that `checkClasses` may find something to say of in a function's summary.
std::vector<FieldId> membersUsedIn(const Summary &summary);

/// Runs once the functions in `order` have their records.
void checkClasses(Context &context, std::span<const RoutineId> order);

} // namespace cuvet::analysis
