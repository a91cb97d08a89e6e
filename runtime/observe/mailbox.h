// Reads what instrumented kernels say about their failed checks, and reports it.
#pragma once

#include "runtime/state/allocation_map.h"

namespace cuvet::runtime {

/// The device's address for the current context's mailbox, which is made on first use, or zero.
Address openMailbox(Handle context);

/// Makes no call into CUDA unless there is a letter, so it is done after each of the program's.
void readMailboxes();

} // namespace cuvet::runtime
