// Traps the host's own accesses to pinned and managed memory that queued work uses, for --deep.
//
// The pages are closed until the host has seen the work finish. Any access opens them again and
// then goes ahead, and is a finding only if it is to the very bytes. Managed memory is closed with
// a protection key, as the driver would apply mprotect to the device too.
#pragma once

#include "runtime/host/segfault.h"
#include "runtime/observe/call.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

void watch(const std::shared_ptr<const Work> &work);
/// Opens the pages of the work that has finished.
void endWatches(State &state);
/// And of the work that comes before the latest in this stream.
void endWatchesBefore(HappensBefore::Stream stream);

/// Lock-free. A system call fails on a closed page instead of trapping, so it must open its buffer.
bool anyWatches();
void openPages(Address begin, uint64_t bytes);

/// Whether any page has ever been closed.
bool mayTrap();
/// Says whether the instruction should be tried again.
bool explainTrap(Caller &caller, const Segfault &segfault);

} // namespace cuvet::runtime
