// Shows the paths under the current folder as the user would type them.
#pragma once

#include "checks/report.h"

namespace cuvet::cli {

void shortenPaths(Report &report);

} // namespace cuvet::cli
