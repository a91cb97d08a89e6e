#include "checks/rules.h"
#include "checks/wording.h"

namespace cuvet::rules {
namespace {

bool isHostFamily(Family family) {
  return family == Family::Malloc || family == Family::New || family == Family::NewArray;
}

} // namespace

Verdict mismatchedFree(const Release &release) {
  const Pointer &pointer = release.pointer;
  if (pointer.space == Space::Unknown || pointer.space == Space::Null)
    return std::nullopt;
  // Where neither side is CUDA's, the fault is another tool's.
  if (isHostFamily(release.family) &&
      (isPageable(pointer.space) || pointer.family < Family::Device))
    return std::nullopt;

  Fault fault{.check = Check::MismatchedFree, .blame = Blame::Source};
  const bool otherFamily = pointer.family == Family::Unknown ? isPageable(pointer.space)
                                                             : pointer.family != release.family;
  if (otherFamily) {
    fault.message = cat(release.call, " cannot release ", pointer.name, ", ", describe(pointer));
    if (!pointer.allocator.empty())
      fault.message += cat(" from ", pointer.allocator);
    // This replaces the function, not the operand, and so is for a fix to place.
    fault.replacement = deallocatorOf(pointer);
    if (!fault.replacement.empty())
      fault.message += cat("; use ", fault.replacement);
    else if (pointer.family == Family::Container)
      fault.message += "; its owner releases it";
  } else if (pointer.offset.value_or(0) != 0) {
    fault.message = cat(release.call, " is given ", pointer.name, ", which is ",
                        counted(*pointer.offset, "byte"),
                        " into its buffer; pass the pointer that the allocation returned");
  } else {
    return std::nullopt;
  }
  return noteOrigin(fault, pointer);
}

} // namespace cuvet::rules
