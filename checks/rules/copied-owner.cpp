#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict copiedOwner(const OwnerCopy &copy) {
  const Pointer &pointer = copy.pointer;
  if (pointer.space == Space::Null || pointer.space == Space::Unset)
    return std::nullopt;
  Fault fault{.check = Check::CopiedOwner,
              .severity = pointer.space == Space::Unknown ? Severity::Warning : Severity::Error,
              .message = cat(copy.object,
                             " is copied member by member, so two destructors release "
                             "the same ",
                             describe(pointer),
                             "; pass it by reference, or give its class copy and move operations")};
  fault.note(copy.release, "each destructor releases it here");
  return noteOrigin(fault, pointer);
}

} // namespace cuvet::rules
