#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict kernelOutOfBounds(const KernelAccess &access) {
  const Pointer &pointer = access.pointer;
  if (!pointer.offset || !access.start || pointer.space == Space::Unknown)
    return std::nullopt;
  const int64_t begin = *pointer.offset + *access.start;
  if (begin >= 0 && (!pointer.extent || begin + access.width <= *pointer.extent))
    return std::nullopt;

  Fault fault{.check = Check::KernelOutOfBounds,
              .message = cat("kernel '", access.kernel, access.written ? "' writes " : "' reads ")};
  if (begin < 0)
    fault.message += cat(counted(-begin, "byte"), " before the start of ", pointer.name);
  else
    fault.message += cat("past the end of ", pointer.name, ": it touches byte ",
                         begin + access.width - 1, ", and the buffer has ", *pointer.extent);
  if (!access.thread.empty())
    fault.message += cat(" (", access.thread, ")");
  fault.message += pointer.pitch ? "; rows are 'pitch' bytes apart, not 'pitch' elements"
                                 : "; check the index against the buffer's length";
  return noteOrigin(fault, pointer).note(access.access, "the access is here");
}

} // namespace cuvet::rules
