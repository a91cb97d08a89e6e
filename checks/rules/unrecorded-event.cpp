#include "checks/order_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict unrecordedEvent(const EventWait &wait) {
  if (wait.recorded != false)
    return std::nullopt;
  Fault fault{.check = Check::UnrecordedEvent,
              .message = cat(wait.call, " is given ", wait.event.name,
                             ", an event that has not been recorded, so it stands for no work; "
                             "call cudaEventRecord first")};
  fault.note(wait.laterRecord, "it is recorded only here");
  return noteOrigin(fault, wait.event);
}

} // namespace cuvet::rules
