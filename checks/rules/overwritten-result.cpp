#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict overwrittenResult(const LostResult &lost) {
  return Fault{.check = Check::OverwrittenResult,
               .severity = Severity::Warning,
               .message =
                   "this upload overwrites what a kernel wrote, and nothing reads either; to "
                   "get the result, swap the operands and copy from the device to the host"}
      .note(lost.launch, "the kernel writes the buffer here")
      .note(lost.release, "it is released here, unread");
}

} // namespace cuvet::rules
