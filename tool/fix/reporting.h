// Tells whether code only reports an error, and so is sure to reach the statement after it.
#pragma once

#include "tool/fix/definitions.h"

namespace cuvet::fix {

/// Follows the user's macros and functions that `file` sees. Any other call but one that prints
/// might throw, jump or end the thread.
bool onlyReports(Definitions &definitions, const std::string &file, const Definition &code,
                 int depth = 0);

} // namespace cuvet::fix
