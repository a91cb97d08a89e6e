#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

bool unallocated(const Pointer &pointer) {
  return pointer.space == Space::Null || pointer.space == Space::Unset;
}

} // namespace

Verdict unallocatedPointer(const Transfer &transfer, const Operand &operand) {
  if (!unallocated(operand.pointer))
    return std::nullopt;
  Fault fault = operandFault(
      Check::UnallocatedPointer, operand,
      cat(describeUse(transfer, operand), ", ", describe(operand.pointer), "; allocate it first"));
  return noteOrigin(fault, operand.pointer);
}

Verdict unallocatedPointer(const Release &release) {
  if (release.pointer.space != Space::Unset || release.family < Family::Device)
    return std::nullopt;
  Fault fault{.check = Check::UnallocatedPointer,
              .message = cat(release.call, " is given ", release.pointer.name, ", ",
                             describe(release.pointer), "; allocate it, or start it at null"),
              .blame = Blame::Source};
  return noteOrigin(fault, release.pointer);
}

Verdict unallocatedPointer(const KernelAccess &access) {
  if (!unallocated(access.pointer))
    return std::nullopt;
  Fault fault{.check = Check::UnallocatedPointer,
              .message = cat("kernel '", access.kernel, "' follows ", access.pointer.name, ", ",
                             describe(access.pointer), "; allocate it first")};
  return noteOrigin(fault, access.pointer).note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
