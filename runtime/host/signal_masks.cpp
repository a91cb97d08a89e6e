#include "runtime/host/signal_masks.h"

#include "runtime/host/driver_code.h"
#include "runtime/host/own_heap.h"

namespace cuvet::runtime {

static constinit std::atomic<bool> blocked = false;

bool noteBlocked(const sigset_t &signals, uint64_t caller) {
  if (OwnHeapScope::isActive() || sigismember(&signals, SIGSEGV) != 1 || isDriverCode(caller))
    return false;
  return !blocked.exchange(true);
}

bool anyThreadBlocksSegfaults() { return blocked; }

} // namespace cuvet::runtime
