// Tells a poll of memory from a plain read of it, by single-stepping the thread after the load.
//
// A poll branches, or goes to sleep, within a few instructions. A read that does neither has taken
// the value for final. One thread is stepped at a time. x86-64 only.
#pragma once

#include <optional>
#include <ucontext.h>

namespace cuvet::runtime {

/// From the handler of the load's segfault. The verdict before must have been taken.
void startStepping(ucontext_t &context);

/// Whether the load may be a poll, once that is known.
std::optional<bool> takePollVerdict();

} // namespace cuvet::runtime
