// Runs the runtime's heavy work apart from the limits of the program's thread.
#pragma once

namespace cuvet::runtime {

/// Says whether there was memory for the stack. `work` must not throw. Safe in a signal handler.
bool runOnLargeStack(void (*work)(void *), void *argument);

/// With room on the stack, no floating-point traps, and no signal for a file that is too large.
void runIsolated(void (*work)(void *), void *argument);

template <class Work> void runIsolated(Work work) {
  runIsolated([](void *given) { (*static_cast<Work *>(given))(); }, &work);
}

} // namespace cuvet::runtime
