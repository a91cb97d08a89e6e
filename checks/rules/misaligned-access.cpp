#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict misalignedAccess(const AlignedAccess &access) {
  // What CUDA allocates is aligned for every type.
  const Pointer &pointer = access.pointer;
  if (pointer.family < Family::Device || access.offset % access.alignment == 0)
    return std::nullopt;
  Fault fault{.check = Check::MisalignedAccess,
              .message =
                  cat("kernel '", access.kernel, "' makes an access that needs ", access.alignment,
                      "-byte alignment at byte ", access.offset, " of ", pointer.name,
                      ", and stops; keep the offset a multiple of ", access.alignment)};
  return noteOrigin(fault, pointer).note(access.access, "the access is here");
}

} // namespace cuvet::rules
