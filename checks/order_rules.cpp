#include "checks/order_rules.h"

#include "checks/wording.h"

namespace cuvet {

std::string describe(const Touch &touch) {
  const std::string who = touch.by == Touch::By::Kernel ? cat("kernel '", touch.name, "'")
                          : touch.name.empty()          ? "host code"
                                                        : std::string(touch.name);
  return cat(who, touch.by >= Touch::By::HostFree ? " releases"
                  : touch.written                 ? " writes"
                                                  : " reads");
}

Fault overlapFault(Check check, const Overlap &overlap, std::string message) {
  Fault fault{.check = check, .message = std::move(message)};
  fault.note(overlap.earlier.site,
             cat(describe(overlap.earlier), " it here, in ", overlap.earlier.stream));
  return noteOrigin(fault, overlap.pointer);
}

Verdict judge(const Overlap &overlap) {
  if (!overlap.conflicts())
    return std::nullopt;
  for (const auto rule : {rules::freeInFlight, rules::hostAccessInFlight, rules::streamRace})
    if (Verdict verdict = rule(overlap))
      return verdict;
  return std::nullopt;
}

} // namespace cuvet
