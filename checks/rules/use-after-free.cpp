#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

Fault explain(Fault fault, const Pointer &pointer) {
  fault.message +=
      cat(", ", describe(pointer), " that was released; release it after its last use");
  fault.note(pointer.freed, "it is released here");
  return noteOrigin(fault, pointer);
}

} // namespace

Verdict useAfterFree(const Transfer &transfer, const Operand &operand) {
  if (operand.pointer.life != Life::Freed)
    return std::nullopt;
  const bool handle = operand.pointer.space == Space::Handle;
  return explain(operandFault(Check::UseAfterFree, operand,
                              handle ? cat(transfer.call, " is given ", operand.pointer.name)
                                     : describeUse(transfer, operand)),
                 operand.pointer);
}

Verdict useAfterFree(const HostAccess &access) {
  // Freed pageable memory that only the host touches is another tool's business.
  if (access.pointer.life != Life::Freed || isPageable(access.pointer.space))
    return std::nullopt;
  return explain({.check = Check::UseAfterFree,
                  .message = cat(access.call.empty() ? "host code" : access.call,
                                 access.written ? " writes to " : " reads ", access.pointer.name)},
                 access.pointer);
}

Verdict useAfterFree(const KernelAccess &access) {
  if (access.pointer.life != Life::Freed)
    return std::nullopt;
  return explain({.check = Check::UseAfterFree,
                  .message = cat("kernel '", access.kernel, "' follows ", access.pointer.name)},
                 access.pointer)
      .note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
