// Says whether a function may order itself with other work, through memory.
#pragma once

#include "runtime/ptx/module.h"

namespace cuvet::ptx {

struct alignas(4) Signals {
  /// It has a fence, or a global access that is volatile, or an atomic whose result it uses.
  bool any = false;
  /// It repeats such a load in a loop, so its end may show that other work is done.
  bool polls = false;
  /// It has a fence, or a store that is volatile or releases, so others may learn of its progress.
  bool publishes = false;
};

/// A function that was not read to its end may have any. Calls are followed if there is an outline.
Signals findSignals(const Entry &function, const Outline *outline = nullptr);

} // namespace cuvet::ptx
