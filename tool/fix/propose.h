// Works out the edits that would remove a finding. A fault that comes out of a macro or a wrapper
// gets none: an edit is proposed only where the text reads exactly as the fault does.
//
// No edit adds or removes a line. A fix is safe only where `Safety` shows it.
#pragma once

#include "checks/sources.h"
#include "tool/fix/outline.h"

namespace cuvet::fix {

/// Sets the `fix` of each finding that has one.
void propose(std::vector<Finding> &findings, const Outline &outline,
             std::span<const ir::Module *const> modules, Sources &sources);

} // namespace cuvet::fix
