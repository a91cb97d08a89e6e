#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict kernelFault(const DeviceFault &fault) {
  Fault result{.check = Check::KernelFault};
  if (fault.suspects.empty()) {
    result.message =
        cat(fault.call, " returns ", fault.error, ", from work that cuvet did not see");
    return result;
  }
  result.message = cat("kernel '", fault.suspects.front().kernel, "'");
  if (fault.suspects.size() > 1)
    result.message += ", or a later launch that had not finished,";
  result.message += cat(" stops with ", fault.error, ", and every later CUDA call fails");
  if (fault.suspects.size() > 1)
    result.message += "; CUDA_LAUNCH_BLOCKING=1 tells them apart";
  for (const DeviceFault::Suspect &suspect : fault.suspects)
    result.note(suspect.launch, cat("'", suspect.kernel, "' is launched here",
                                    suspect.arguments.empty() ? "" : ", with ", suspect.arguments));
  return result.note(fault.returned, cat(fault.call, " returns the error here"));
}

} // namespace cuvet::rules
