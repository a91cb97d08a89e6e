// What a function queues, waits for and touches, in order: its trace.
//
// A callee's steps are spliced into its caller's. Steps of branches that exclude each other lie one
// after the other, told apart by their guards.
#pragma once

#include "checks/order_rules.h"
#include "tool/analysis/terms.h"

namespace cuvet::analysis {

struct Step {
  enum Kind : uint8_t {
    Uses,    ///< `touch` is made to `bytes` at `target`.
    Creates, ///< The stream or event `target`, with the flags in `bytes`.
    Records, ///< The event `target`. The next two wait for it.
    StreamWaits,
    HostWaits,
    SyncsStream, ///< Unless it has a `target` that is known to be no pageable memory.
    SyncsDevice,
    Unknown, ///< Code out of sight, which may wait for anything and record any event.
  };

  Kind kind = Unknown;
  Touch touch;
  SiteId operand = kNoSite; ///< Where the target is written.
  Term target = kAbsent;
  Term bytes = kAbsent;
  Term stream = kAbsent;
  Term registered = kFalse;
  Term guard = kTrue;

  bool isHostUse() const { return kind == Uses && touch.by == Touch::By::Host; }

  template <class Visit> void forEachTerm(Visit visit) {
    for (Term *term : {&guard, &target, &bytes, &stream, &registered})
      visit(*term);
  }
};

} // namespace cuvet::analysis
