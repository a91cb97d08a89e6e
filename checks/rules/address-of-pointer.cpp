#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

bool onDevice(Space space) { return space == Space::Device || space == Space::Managed; }

/// The pointer whose address this is, where it lies in the host's own memory.
const Held *heldBy(const Pointer &pointer) {
  const bool host = isPageable(pointer.space) || pointer.space == Space::Unknown;
  return host && pointer.held ? &*pointer.held : nullptr;
}

Fault explain(Fault fault, const Pointer &pointer, const Held &held) {
  const std::string_view target = describe({.space = held.space});
  if (held.name.empty()) {
    fault.message += cat(", ", describe(pointer), "; it holds the address of ", target,
                         ", so pass that pointer and not its address");
    return fault.note(held.origin, cat("the ", target, " is allocated here"));
  }
  fault.message += cat(", ", pointer.space == Space::Unknown ? "a pointer" : describe(pointer),
                       ", not the ", target, " that '", held.name, "' points to");
  fault.replacement = held.name;
  return fault.note(held.origin, cat("'", held.name, "' gets ", target, " here"));
}

} // namespace

Verdict addressOfPointer(const Transfer &transfer, const Operand &operand) {
  const Pointer &pointer = operand.pointer;
  const Held *held = heldBy(pointer);
  if (!held || operand.side == Side::Symbol)
    return std::nullopt;
  // The source can show an address of a pointer even where that pointer's target is not known.
  const bool meant =
      onDevice(held->space) ||
      (held->space == Space::Unknown && !held->name.empty() && transfer.width != kPointerBytes);
  const bool wrongSide = operand.side == Side::Device && isPageable(pointer.space) && meant;
  // Copying a pointer's own bytes is fine; copying more than the variable has is not.
  const bool overruns = pointer.extent == kPointerBytes &&
                        (operand.overruns || transfer.width > kPointerBytes || transfer.rows > 1);
  if (!wrongSide && !overruns)
    return std::nullopt;
  return explain(operandFault(Check::AddressOfPointer, operand, describeUse(transfer, operand)),
                 pointer, *held);
}

Verdict addressOfPointer(const Release &release) {
  const Pointer &pointer = release.pointer;
  const Held *held = heldBy(pointer);
  if (!held || !isPageable(pointer.space) || held->space == Space::Unknown)
    return std::nullopt;
  // A table of pointers is itself freed by its own deallocator.
  if (pointer.family == release.family || isPageable(held->space) ||
      release.family < Family::Device)
    return std::nullopt;
  return explain({.check = Check::AddressOfPointer,
                  .message = cat(release.call, " is given ", pointer.name),
                  .blame = Blame::Source},
                 pointer, *held);
}

Verdict addressOfPointer(const KernelAccess &access) {
  const Pointer &pointer = access.pointer;
  const Held *held = heldBy(pointer);
  if (!held || !isPageable(pointer.space) || !onDevice(held->space) || access.uploaded ||
      access.pageableAccess)
    return std::nullopt;
  return explain({.check = Check::AddressOfPointer,
                  .message = cat("kernel '", access.kernel, "' is given ", pointer.name)},
                 pointer, *held)
      .note(access.access, "the kernel follows it here");
}

} // namespace cuvet::rules
