#include "runtime/observe/session.h"

#include "checks/wording.h"
#include "runtime/host/environment.h"
#include "runtime/host/process.h"
#include "runtime/host/unwinder.h"

#include <numeric>
#include <stdexcept>
#include <unistd.h>
#include <utility>

namespace cuvet::runtime {
namespace {

constinit std::atomic<Session *> current = nullptr;
constinit thread_local bool holdsLock = false;

} // namespace

Options readOptions() {
  Options options;
  const char *text = ownVariable(kOptionsVariable);
  if (const std::string error =
          parseOptions(text ? text : "", ownVariable(kConfigVariable), options);
      !error.empty()) {
    say(cat("cuvet: error: ", kOptionsVariable, ": ", error, "\n"));
    _exit(2);
  }
  return options;
}

Session &session() {
  Session *existing = current.load(std::memory_order_acquire);
  if (existing)
    return *existing;
  // No lock, which a thread inside the loader could deadlock on. The loser of a race has no effect.
  auto fresh = std::make_unique<Session>(readOptions());
  if (!canUnwind())
    fresh->reporter.gap("findings have no stacks, as " CUVET_UNWINDER " is not beside libcuvet.so");
  return current.compare_exchange_strong(existing, fresh.get()) ? *fresh.release() : *existing;
}

Session *existingSession() { return current.load(std::memory_order_acquire); }

void abandonSession() { current = nullptr; }

LockedState::LockedState() : owner(session()) {
  // As from a program's signal handler that calls CUDA. The call goes unchecked, and nothing hangs.
  if (std::exchange(holdsLock, true))
    throw std::logic_error("this thread holds the lock");
  // The lock is held for well under a microsecond, far less than it takes to sleep and wake.
  constexpr int kSpins = 2000;
  int spin = 0;
  for (; spin < kSpins && (owner.busy.load(std::memory_order_relaxed) || !owner.mutex.try_lock());
       ++spin)
    __builtin_ia32_pause();
  if (spin == kSpins)
    owner.mutex.lock();
  owner.busy.store(true, std::memory_order_relaxed);
}

LockedState::~LockedState() {
  owner.busy.store(false, std::memory_order_relaxed);
  owner.mutex.unlock();
  holdsLock = false;
}

bool LockedState::heldByThisThread() { return holdsLock; }

SiteId intern(const Stack &stack) {
  // A loop meets the same few stacks, and need not take the lock for them.
  struct Seen {
    uint64_t hash;
    SiteId site;
  };
  constinit thread_local std::array<Seen, 32> recent{};
  const std::span<const uint64_t> frames = stack.view();
  const uint64_t hash = std::accumulate(frames.begin(), frames.end(), addressOf(&session()), mix);
  Seen &seen = recent[hash % recent.size()];
  if (seen.hash != hash)
    seen = {hash, LockedState()->stacks.intern(frames)};
  return seen.site;
}

std::span<const uint64_t> stackAt(SiteId site) { return LockedState()->stacks[site]; }

std::optional<Allocation> allocationAt(Address address) {
  const LockedState state;
  const Allocation *allocation = state->memory.find(address);
  return allocation ? std::optional(*allocation) : std::nullopt;
}

} // namespace cuvet::runtime
