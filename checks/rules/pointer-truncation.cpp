#include "checks/rules.h"
#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

Fault explain(Fault fault, const Pointer &pointer) {
  fault.message += ", a device address that was cut to 32 bits; keep it in a pointer or a "
                   "CUdeviceptr";
  fault.note(pointer.truncated.value_or(kNoSite), "the upper half is lost here");
  return noteOrigin(fault, pointer);
}

} // namespace

Verdict pointerTruncation(const Transfer &transfer, const Operand &operand) {
  if (!operand.pointer.truncated)
    return std::nullopt;
  return explain(operandFault(Check::PointerTruncation, operand, describeUse(transfer, operand)),
                 operand.pointer);
}

Verdict pointerTruncation(const Release &release) {
  if (!release.pointer.truncated)
    return std::nullopt;
  return explain({.check = Check::PointerTruncation,
                  .message = cat(release.call, " is given ", release.pointer.name),
                  .blame = Blame::Source},
                 release.pointer);
}

Verdict pointerTruncation(const KernelAccess &access) {
  if (!access.pointer.truncated)
    return std::nullopt;
  return explain({.check = Check::PointerTruncation,
                  .message = cat("kernel '", access.kernel, "' is given ", access.pointer.name)},
                 access.pointer)
      .note(access.access, "the kernel follows it here");
}

Verdict pointerTruncation(const OutParameter &out) {
  if (out.variableBytes == 0 || out.variableBytes >= out.writtenBytes)
    return std::nullopt;
  return Fault{.check = Check::PointerTruncation,
               .message = cat(out.call, " writes ", out.writtenBytes, " bytes to ", out.argument,
                              ", a variable of ", out.variableBytes,
                              "; give it the parameter's own type, and drop the cast")};
}

} // namespace cuvet::rules
