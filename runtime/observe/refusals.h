// Tells a refused call that the program deals with from one that it drops.
//
// Programs probe: they try launch shapes until one fits, or register memory unless it is already.
// So such a refusal ends as a note, and not a finding, if the program then makes the same attempt
// with success, or has read or been returned the status, and exits with 0. Each thread has its own
// refusals.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/launch_log.h"

namespace cuvet::runtime {

/// Is the same for two calls that try the same thing, and never zero.
using Attempt = uint64_t;

/// Reports the fault, if there is one, and says whether there was.
bool reportRefusal(Call &call, const Verdict &verdict, Attempt attempt);
void reportRefusal(Call &call, const Fault &fault, const LaunchRecord &launch);

bool awaitsStatusRead();
void noteStatusRead();
/// The latest refusal alone has reached the program.
void noteLatestRead();
/// A call has succeeded.
void noteRetry(Attempt attempt);
void noteLaunched(const LaunchRecord &launch);

} // namespace cuvet::runtime
