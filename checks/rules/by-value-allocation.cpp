#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict byValueAllocation(const LostInParameter &lost) {
  if (lost.pointer.family < Family::Device)
    return std::nullopt;
  using enum LostInParameter::Form;
  Fault fault{.check = Check::ByValueAllocation,
              .message =
                  cat(describe(lost.pointer), " from ", lost.pointer.allocator, " goes into ",
                      lost.form == Record ? "a member of '" : "'", lost.parameter, "', which '",
                      lost.function, "' takes by value, so the caller never gets it; ")};
  if (lost.form == PointerToPointer)
    fault.message += cat("pass '", lost.parameter, "' and not its address");
  else
    fault.message += cat("take '", lost.parameter, "' by reference or by pointer");
  return fault.note(lost.declaration, cat("'", lost.parameter, "' is a copy of the caller's"));
}

} // namespace cuvet::rules
