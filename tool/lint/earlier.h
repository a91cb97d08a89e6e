// Lints a project as it was at an earlier commit, so that only what is new is reported.
//
// A finding is old only if it is found in code whose earlier state is known. The rest is left out
// of the earlier program, where calls to it are then calls to unknown code.
#pragma once

#include "tool/lint/lint.h"

namespace cuvet::lint {

/// Sets the job's `earlier` and `notComparable`, for where HEAD branched from `revision`. The
/// checkout is that of `folder` if it holds any of the project's files, and else theirs.
llvm::Error addEarlier(Job &job, const std::string &folder, const std::string &revision);

} // namespace cuvet::lint
