#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict noContext(const Entry &entry) {
  if (!entry.noContext)
    return std::nullopt;
  return Fault{.check = Check::NoContext,
               .message = cat(entry.call, " fails, as this thread has no current context; call "
                                          "cuCtxSetCurrent in each thread first")};
}

Verdict noContext(const KernelAccess &access) {
  if (!access.foreignDevice)
    return std::nullopt;
  Fault fault{.check = Check::NoContext,
              .message = cat("kernel '", access.kernel, "' follows ", access.pointer.name,
                             " to the memory of device ", *access.foreignDevice,
                             ", without peer access; launch it on that device, or call "
                             "cudaDeviceEnablePeerAccess")};
  return noteOrigin(fault, access.pointer).note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
