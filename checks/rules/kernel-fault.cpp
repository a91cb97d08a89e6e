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
  const int64_t others = std::ssize(fault.suspects) - 1 + fault.unlisted;
  if (others == 1)
    result.message += ", or the other launch that had not finished,";
  else if (others > 1)
    result.message += cat(", or one of ", others, " other launches that had not finished,");
  result.message += cat(" stops with ", fault.error, ", and every later CUDA call fails");
  if (others > 0)
    result.message += "; CUDA_LAUNCH_BLOCKING=1 tells them apart";
  for (const DeviceFault::Suspect &suspect : fault.suspects)
    result.note(suspect.launch, cat("'", suspect.kernel, "' is launched here",
                                    suspect.arguments.empty() ? "" : ", with ", suspect.arguments));
  return result.note(fault.returned, cat(fault.call, " returns the error here"));
}

} // namespace cuvet::rules
