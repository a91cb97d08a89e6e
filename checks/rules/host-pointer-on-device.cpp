#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict hostPointerOnDevice(const Transfer &transfer, const Operand &operand) {
  if (operand.side != Side::Device || !isPageable(operand.pointer.space))
    return std::nullopt;
  Fault fault = operandFault(Check::HostPointerOnDevice, operand,
                             cat(describeUse(transfer, operand), " on the device, but it is ",
                                 describe(operand.pointer), "; pass device memory"));
  return noteOrigin(fault, operand.pointer);
}

Verdict hostPointerOnDevice(const KernelAccess &access) {
  const Pointer &pointer = access.pointer;
  if (!isPageable(pointer.space))
    return std::nullopt;
  Fault fault{.check = Check::HostPointerOnDevice,
              .severity = access.pageableAccess ? Severity::Warning : Severity::Error,
              .message =
                  cat("kernel '", access.kernel, "' follows ", pointer.name, " to ",
                      describe(pointer), ", which ",
                      access.pageableAccess ? "most other GPUs" : "the device", " cannot reach; ",
                      pointer.name == "'this'"
                          ? "pass or capture '*this', or copies of its members"
                          : "copy the data to device memory, or allocate it as managed or pinned")};
  return noteOrigin(fault, pointer).note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
