// Notes whether any thread of the program blocks SIGSEGV. A protected page would kill that thread.
//
// Lock-free, and safe in a signal handler.
#pragma once

#include <csignal>
#include <cstdint>

namespace cuvet::runtime {

/// The code at `caller` is about to block these signals. Says whether it is the first that counts,
/// which the driver's own threads do not.
bool noteBlocked(const sigset_t &signals, uint64_t caller);

bool anyThreadBlocksSegfaults();

} // namespace cuvet::runtime
