#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict shallowCopy(const HostAccess &access) {
  if (!access.downloaded || access.pointer.space != Space::Device)
    return std::nullopt;
  Fault fault{.check = Check::ShallowCopy,
              .message = cat(access.call.empty() ? "host code" : access.call,
                             access.written ? " writes to " : " reads ", access.pointer.name,
                             " through a device pointer that came back inside a downloaded "
                             "struct; download what it points to as well")};
  fault.note(*access.downloaded, "the download copies the pointer, not its data");
  return noteOrigin(fault, access.pointer);
}

Verdict shallowCopy(const KernelAccess &access) {
  const Pointer &pointer = access.pointer;
  if (!access.uploaded || !isPageable(pointer.space))
    return std::nullopt;
  Fault fault{.check = Check::ShallowCopy,
              .severity = access.pageableAccess ? Severity::Warning : Severity::Error,
              .message = cat("kernel '", access.kernel, "' follows ", pointer.name,
                             ", which after the upload still points to ", describe(pointer),
                             pointer.space == Space::Literal && !pointer.place.empty()
                                 ? "; construct the object on the device"
                                 : "; upload that data too, and store its device address first")};
  fault.note(*access.uploaded, "the upload copies the pointer, not its data");
  return noteOrigin(fault, pointer).note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
