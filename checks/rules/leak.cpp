#include "checks/rules.h"
#include "checks/source_rules.h"
#include "checks/wording.h"

namespace cuvet::rules {

Verdict leak(const Leak &lost) {
  const Pointer &pointer = lost.pointer;
  // Lost pageable memory is another tool's business.
  if (pointer.life != Life::Live || pointer.family < Family::Device)
    return std::nullopt;
  Fault fault{.check = Check::Leak,
              .severity = Severity::Warning,
              .message = pointer.name.empty() ? std::string(describe(pointer))
                                              : cat(pointer.name, ", ", describe(pointer))};
  if (!pointer.allocator.empty())
    fault.message += cat(" from ", pointer.allocator);
  fault.message += cat(pointer.name.empty() ? "" : ",", " is never released",
                       lost.when.empty() ? "" : " ", lost.when);
  if (lost.count > 1)
    fault.message += cat(": ", lost.count, " are lost");
  if (lost.count > 1 && lost.bytes)
    fault.message += cat(", with ", counted(*lost.bytes, "byte"), " in all");
  if (const std::string_view release = deallocatorOf(pointer); !release.empty())
    fault.message += cat("; call ", release, " after its last use");
  return noteOrigin(fault, pointer);
}

Verdict leak(const DisplacedBlock &block) {
  Fault fault{.check = Check::Leak,
              .severity = Severity::Warning,
              .message = cat("this allocation overwrites the only pointer to a block from ",
                             block.pointer.allocator,
                             "; CUDA allocates new memory, so drop the earlier allocation")};
  return noteOrigin(fault, block.pointer);
}

} // namespace cuvet::rules
