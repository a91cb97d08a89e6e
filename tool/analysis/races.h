// Finds the missing waits in a trace.
//
// Every wait counts, whatever its guard. A stream or event that is not known exactly may be any
// other, so waiting for it waits for everything, and work in it races with no other stream.
#pragma once

#include "tool/analysis/step.h"
#include "tool/analysis/witness.h"

namespace cuvet::analysis {

void findRaces(llvm::ArrayRef<Step> trace, Terms &terms, Witness &witness, Findings &findings);

} // namespace cuvet::analysis
