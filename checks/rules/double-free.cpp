#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict doubleFree(const Release &release) {
  const Pointer &pointer = release.pointer;
  if (pointer.life != Life::Freed || isPageable(pointer.space))
    return std::nullopt;
  Fault fault{.check = Check::DoubleFree,
              .message = cat(release.call, " releases ", pointer.name, ", ", describe(pointer),
                             " that was already released; release it once, or set it to null"),
              .blame = Blame::Source};
  fault.note(pointer.freed, "it is first released here");
  return noteOrigin(fault, pointer);
}

} // namespace cuvet::rules
