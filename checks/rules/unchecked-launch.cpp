#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict uncheckedLaunch(const UnqueriedLaunch &launch) {
  return Fault{.check = Check::UncheckedLaunch,
               .severity = Severity::Warning,
               .message =
                   cat("no error query follows the launch of '", launch.kernel,
                       "', so it can fail to start unseen; check cudaGetLastError() after it")};
}

} // namespace cuvet::rules
