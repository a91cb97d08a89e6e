#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict unsetOutParameter(const ForgottenOutput &output) {
  return Fault{.check = Check::UnsetOutParameter,
               .message =
                   cat(output.pointer, " is used here, but the function that was to allocate "
                                       "it never writes it; store the allocation through "
                                       "that parameter")}
      .note(output.parameter, "nothing is written through this parameter")
      .note(output.allocation, "this allocation goes elsewhere");
}

} // namespace cuvet::rules
