#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict uncheckedCall(const DroppedStatus &status) {
  return Fault{.check = Check::UncheckedCall,
               .severity = Severity::Warning,
               .message = cat("the status of ", status.call,
                              status.variable.empty()
                                  ? std::string(" is dropped")
                                  : cat(" is stored in '", status.variable, "' and never read"),
                              ", so a failure goes unseen; check it, or cast the call to void")};
}

} // namespace cuvet::rules
