#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict sizeOverflow(const Sizing &sizing) {
  if (!sizing.overflowed)
    return std::nullopt;
  return Fault{.check = Check::SizeOverflow,
               .message = cat(sizing.call, " gets the wrong size from ", sizing.size, ": ",
                              *sizing.overflowed,
                              " does not fit the type that it is computed in; use size_t from the "
                              "first factor on"),
               .blame = Blame::Size}
      .note(sizing.product, "it overflows here");
}

} // namespace cuvet::rules
