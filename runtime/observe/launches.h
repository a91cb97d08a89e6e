// The handlers of launches, in every form, and of the calls that prepare a legacy one.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/launch_log.h"

namespace cuvet::runtime {

Status onLaunch(Call &call);
Status onLaunchEx(Call &call);
Status onConfigure(Call &call);

/// How a launch gives its arguments: as an array of their addresses, or in a buffer.
struct GivenArguments {
  void **array = nullptr;
  void **extra = nullptr;
};

/// Copies them into a record that has its kernel.
void copyArguments(const GivenArguments &given, LaunchRecord &launch);

/// Explains a fault of the host's, if the launch that this thread is inside caused it.
bool explainLaunchFault(Caller &caller);

} // namespace cuvet::runtime
