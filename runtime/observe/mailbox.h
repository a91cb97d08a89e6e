// Reads what instrumented kernels say about their failed checks, and reports it.
#pragma once

#include "runtime/state/clones.h"

namespace cuvet::runtime {

/// The device's address for the current context's mailbox, which is made on first use, or zero.
Address openMailbox(Handle context);

/// Makes no call into CUDA unless there is a letter, so it is done after each of the program's.
void readMailboxes();

/// The index and the device's address of a cleared `FailedCheck`. Launches reuse theirs in turn, so
/// those of clones and graph nodes, which are `lasting`, are kept apart.
std::pair<size_t, Address> takeFailedCheck(DeepContext &deep, bool lasting);

/// Reports the checks that these launches had failed when their context faulted. Says whether one
/// of them accounts for the fault.
bool reportFailedChecks(Handle context, std::span<const LaunchRecord> unfinished);

} // namespace cuvet::runtime
