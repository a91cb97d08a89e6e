// The findings that need what the whole program does with a member: see members.h.
#pragma once

#include "tool/analysis/interpreter.h"

namespace cuvet::analysis {

/// Runs after the summaries are made.
void checkClasses(Context &context);

} // namespace cuvet::analysis
