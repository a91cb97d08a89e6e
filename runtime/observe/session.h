// The runtime's one instance in a process: its options, its reporter, and its state under a lock.
//
// It is made on the first CUDA call and never destroyed, so hooks work until the process is gone.
// A forked child starts afresh, as it cannot use its parent's CUDA. The lock is never held across a
// call into the driver or the loader, or while the program's memory is read.
#pragma once

#include "runtime/host/own_heap.h"
#include "runtime/observe/reporter.h"
#include "runtime/state/state.h"

#include <atomic>
#include <mutex>

namespace cuvet::runtime {

struct Session {
  explicit Session(const Options &options) : options(options), reporter(options) {
    if (options.deep)
      state.redZones.limits = kDeepLimits;
  }

  const Options options;
  Reporter reporter;
  /// Alone on their cache line, as threads that wait for the lock read `busy` without end.
  alignas(64) std::mutex mutex;
  std::atomic<bool> busy = false;
  alignas(64) State state;
  alignas(64) std::atomic<int> captures = 0; ///< Stream captures in progress, or more.
  std::atomic<bool> anyHandleReleased = false;
  std::atomic<bool> hasHostMemory = false; ///< Pinned or managed.
  std::atomic<bool> ranOutOfMemory = false;
  std::atomic<bool> hasGreenContexts = false;
  /// Whether the order of work is followed. With only the legacy stream, all is ordered.
  std::atomic<bool> followsOrder = options.deep;
  std::atomic<bool> orderHidden = false; ///< Streams wait for things that cannot be followed.
};

Session &session();
/// Null before the first CUDA call.
Session *existingSession();
void abandonSession();

/// The options of CUVET_OPTIONS. Ends the process if they are wrong.
Options readOptions();

/// Holds the state's lock for as long as it lives.
class LockedState {
public:
  LockedState();
  ~LockedState();
  LockedState(const LockedState &) = delete;
  LockedState &operator=(const LockedState &) = delete;

  State *operator->() const { return &owner.state; }
  State &operator*() const { return owner.state; }
  Tally &tally() const { return owner.reporter.tally(); }

  /// For code that can run in the middle of the runtime's own: `free` and signal handlers.
  static bool heldByThisThread();

private:
  Session &owner;
};

/// Runs the runtime's own work. An exception, such as from a lack of memory, ends only that work.
template <class Work> void shielded(Work work) {
  const OwnHeapScope ownHeap;
  try {
    work();
  } catch (const std::exception &) {
    if (Session *existing = existingSession())
      ++existing->reporter.tally().skipped;
  }
}

SiteId intern(const Stack &stack);
/// Stays valid without the lock.
std::span<const uint64_t> stackAt(SiteId site);

/// A copy of the record that holds an address.
std::optional<Allocation> allocationAt(Address address);

} // namespace cuvet::runtime
