#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict sizeUnits(const Sizing &sizing) {
  Fault fault{.check = Check::SizeUnits, .severity = Severity::Warning, .blame = Blame::Size};
  if (sizing.takesElements && sizing.scale) {
    fault.message = cat(sizing.call, " counts words, but ", sizing.size,
                        " is a size in bytes; pass the number of elements");
  } else if (sizing.scaledTwice) {
    fault.message = cat(sizing.size, " is already in bytes where it is multiplied by sizeof, so ",
                        sizing.call, " gets too large a size; pass the number of elements");
  } else if (sizing.offsetInBytes) {
    fault.blame = Blame::Call;
    fault.message = cat(sizing.pointer.name, " adds a size in bytes to a pointer, which scales it "
                                             "again; add the number of elements");
  } else if (sizing.partlyScaled) {
    fault.message = cat("in ", sizing.size, ", sizeof scales only one term of the sum, so ",
                        sizing.call, " gets too few bytes; put the sum in parentheses");
  } else if (sizing.countsElements && sizing.element) {
    fault.message =
        cat(sizing.call, " takes bytes, but ", sizing.size, " is the number of elements in ",
            sizing.pointer.name, "; multiply it by sizeof(", sizing.element->name, ")");
  } else {
    return std::nullopt;
  }
  return noteOrigin(fault, sizing.pointer);
}

} // namespace cuvet::rules
