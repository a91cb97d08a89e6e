// Captures the calling thread's stack, fast enough for every launch.
//
// libunwind is loaded from beside libcuvet.so, and locally: linked in the usual way, its
// `_Unwind_*` functions would take over the program's exceptions.
#pragma once

#include "runtime/state/stack_depot.h"

namespace cuvet::runtime {

/// Whether libunwind was found. Without it, every stack is empty.
bool canUnwind();

Stack captureStack();

} // namespace cuvet::runtime
