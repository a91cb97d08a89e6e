// Notes whether any thread of the program blocks SIGSEGV. A protected page would kill that thread.
//
// Lock-free, and safe in a signal handler.
#pragma once

#include <csignal>
#include <cstdint>

namespace cuvet::runtime {

/// The library at this address blocks signals on threads that run none of the program's code.
void noteDriverCode(uint64_t address);

/// The code at `caller` is about to block these signals. Says whether that counts.
bool noteBlocked(const sigset_t &signals, uint64_t caller);

bool anyThreadBlocksSegfaults();

} // namespace cuvet::runtime
