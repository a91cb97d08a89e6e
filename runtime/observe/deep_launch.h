// Launches the instrumented copy of a kernel in place of the original, for --deep.
#pragma once

#include "runtime/observe/bounds.h"
#include "runtime/observe/call.h"

namespace cuvet::runtime {

/// A launch of a copy, ready for the driver.
struct PreparedLaunch {
  CheckedLaunch checked;
  std::vector<uint64_t> words; ///< The extra parameter.

  /// The address of each argument.
  std::vector<void *> arguments();
};

/// Nothing where the kernel must run unchanged, which is then told to the user.
std::optional<PreparedLaunch> prepareClone(const LaunchRecord &launch, const ArgumentBounds &bounds,
                                           const CloneKey &key, const Context &context,
                                           bool inGraph = false);

/// Which of a launch's words are its function and its argument array. `extra` follows the array.
struct LaunchSlots {
  size_t function = 0;
  size_t arguments = 0;
};

struct LaunchedClone {
  std::shared_ptr<const Clone> clone;
  std::shared_ptr<Recording> recording;
};

/// Gives the copy if the driver has taken its launch. If not, the call is as it was.
LaunchedClone launchClone(Call &call, LaunchSlots slots, const LaunchRecord &launch,
                          const ptx::Footprint &footprint, Handle stream);

/// The launch has had a finding before its checks ran, which they may repeat.
void markCloneExplained(const LaunchRecord &launch);

} // namespace cuvet::runtime
