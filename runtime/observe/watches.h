// Finds the host's own accesses to pinned and managed memory that queued work uses, for --deep.
//
// A page is protected only if the work is certain to use all of it, so that any access which traps
// is itself the fault, or a poll. It then goes ahead. Managed memory is protected with a key, as
// the driver would apply mprotect to the device too. Other bytes that the work reads are compared
// when it ends, and the rest is counted as unwatched.
#pragma once

#include "runtime/host/segfault.h"
#include "runtime/observe/call.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

/// Says whether every read of what the work writes to the host would be seen.
bool watch(const std::shared_ptr<const Work> &work);
/// Ends the watches of the work that has finished.
void endWatches(State &state);
/// And of the latest work in this stream and all that comes before it, but for that of `except`.
void endWatchesBefore(State &state, HappensBefore::Stream stream, const Work *except = nullptr);

inline constinit std::atomic<bool> watching = false;

/// Lock-free. A system call fails on a protected page instead of trapping, so it must open its
/// buffer.
[[gnu::always_inline]] inline bool anyWatches() { return watching.load(std::memory_order_relaxed); }
void openPages(Address begin, uint64_t bytes);
/// The program is about to protect these pages itself, so they are left to it.
void beforeProtecting(Address begin, uint64_t bytes);

/// Whether any page has ever been protected.
bool mayTrap();
Resume explainTrap(Caller &caller, const Segfault &segfault);

/// Reports what was found where it could not be reported at once. A read that the program
/// follows with a query of a stream or an event is part of a poll.
void reportHostAccesses(bool afterQuery = false);

} // namespace cuvet::runtime
