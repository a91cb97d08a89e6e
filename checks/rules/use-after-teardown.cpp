#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

Verdict explain(Fault fault, const Pointer &pointer) {
  fault.message += cat(", ", describe(pointer),
                       " that ended with its context; a reset releases everything, so do it last");
  fault.note(pointer.freed, "the context ends here");
  return noteOrigin(fault, pointer);
}

bool tornDown(const Pointer &pointer) { return pointer.life == Life::Freed && pointer.tornDown; }

} // namespace

Verdict useAfterTeardown(const Transfer &transfer, const Operand &operand) {
  if (!tornDown(operand.pointer))
    return std::nullopt;
  const bool handle = operand.pointer.space == Space::Handle;
  return explain(operandFault(Check::UseAfterTeardown, operand,
                              handle ? cat(transfer.call, " is given ", operand.pointer.name)
                                     : describeUse(transfer, operand)),
                 operand.pointer);
}

Verdict useAfterTeardown(const Release &release) {
  if (!tornDown(release.pointer))
    return std::nullopt;
  return explain({.check = Check::UseAfterTeardown,
                  .message = cat(release.call, " releases ", release.pointer.name),
                  .blame = Blame::Source},
                 release.pointer);
}

Verdict useAfterTeardown(const HostAccess &access) {
  if (!tornDown(access.pointer))
    return std::nullopt;
  return explain({.check = Check::UseAfterTeardown,
                  .message = cat(access.call.empty() ? "host code" : access.call,
                                 access.written ? " writes to " : " reads ", access.pointer.name)},
                 access.pointer);
}

Verdict useAfterTeardown(const KernelAccess &access) {
  if (!tornDown(access.pointer))
    return std::nullopt;
  return explain({.check = Check::UseAfterTeardown,
                  .message = cat("kernel '", access.kernel, "' follows ", access.pointer.name)},
                 access.pointer);
}

Verdict useAfterTeardown(const Entry &entry) {
  if (!entry.shutDown)
    return std::nullopt;
  // A release that comes too late loses nothing but its status.
  return Fault{.check = Check::UseAfterTeardown,
               .severity = entry.releases ? Severity::Warning : Severity::Error,
               .message = cat(entry.call, " fails, as it is called at exit after the CUDA runtime "
                                          "has shut down; make the call before main returns")};
}

} // namespace cuvet::rules
