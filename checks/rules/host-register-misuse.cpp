#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

using Action = Registration::Action;

/// What is wrong, where the memory is registered.
std::string whenRegistered(const Registration &facts) {
  switch (facts.action) {
  case Action::Register:
    return ", which overlaps memory that is already registered; unregister that first";
  case Action::Free:
    return ", which is still registered; call cudaHostUnregister first";
  case Action::Unregister:
    if (facts.offset.value_or(0) != 0)
      return cat(", which is ", counted(*facts.offset, "byte"),
                 " into a registered range; pass the pointer that was registered");
    break;
  case Action::Map:
    break;
  }
  return {};
}

/// What is wrong, where it is not.
std::string whenUnregistered(const Registration &facts) {
  const Pointer &pointer = facts.pointer;
  if (facts.action == Action::Unregister && pointer.space != Space::Unknown)
    return cat(", ", describe(pointer), " that is not registered");
  if (facts.action == Action::Map && isPageable(pointer.space))
    return cat(", ", describe(pointer), " that is not registered; call cudaHostRegister first");
  const bool cudaOwned = pointer.space == Space::Device || pointer.space == Space::Managed ||
                         pointer.space == Space::Pinned;
  if (facts.action == Action::Register && cudaOwned && pointer.life != Life::Freed)
    return cat(", which is ", describe(pointer), "; only pageable host memory can be registered");
  return {};
}

} // namespace

Verdict hostRegisterMisuse(const Registration &registration) {
  if (!registration.registered)
    return std::nullopt;
  const std::string reason =
      *registration.registered ? whenRegistered(registration) : whenUnregistered(registration);
  if (reason.empty())
    return std::nullopt;
  // Asking for a device address is also a way to learn whether memory is pinned.
  Fault fault{.check = Check::HostRegisterMisuse,
              .severity = registration.action == Action::Map ? Severity::Warning : Severity::Error,
              .message = cat(registration.call, " is given ", registration.pointer.name, reason),
              .blame = Blame::Source};
  if (*registration.registered)
    return fault.note(registration.registration, "it is registered here");
  return noteOrigin(fault, registration.pointer);
}

} // namespace cuvet::rules
