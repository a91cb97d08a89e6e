// The findings that need what the whole program does with a member: see members.h.
#pragma once

#include "tool/analysis/interpreter.h"

namespace cuvet::analysis {

/// Runs after the summaries are made.
/// Shrinks a summary that no caller needs any more to what `checkClasses` does.
void keepMemberEvents(const Routine &routine, Summary &summary);

void checkClasses(Context &context);

} // namespace cuvet::analysis
