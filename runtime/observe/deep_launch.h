// Launches the instrumented copy of a kernel in place of the original, for --deep.
//
// The copy is told the bounds of each pointer argument's buffer. A pointer into the middle of a
// buffer may be another buffer's, moved; so such a launch has its bad accesses noted but not
// stopped.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

/// Which of a launch's words are its function and its argument array. `extra` follows the array.
struct LaunchSlots {
  size_t function = 0;
  size_t arguments = 0;
};

/// Gives the copy if the driver has taken its launch. If not, the call is as it was.
std::shared_ptr<const Clone> launchClone(Call &call, LaunchSlots slots, const LaunchRecord &launch,
                                         Handle stream);

/// The launch has had a finding before its checks ran, which they may repeat.
void markCloneExplained(const LaunchRecord &launch);

} // namespace cuvet::runtime
