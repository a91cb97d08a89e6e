#include "runtime/observe/watches.h"

#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"

#include <algorithm>
#include <sys/mman.h>

namespace cuvet::runtime {
namespace {

constexpr Address kPageBytes = 4096;
constexpr size_t kMostWatches = 256;
/// Closing and opening pages costs more than most copies, so a loop has only its first rounds
/// watched.
constexpr uint32_t kMostPerSite = 16;
constexpr size_t kMostPerLaunch = 16;

constinit std::atomic<bool> watching = false;
constinit std::atomic<uint64_t> openings = 0;

/// Negative where the processor has none. Threads start with no access by any key but zero.
int closedKey() {
  static const int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  return key;
}

void protect(const Watch &watch, bool closed) {
  void *pages = at<void>(watch.begin);
  const size_t bytes = watch.end - watch.begin;
  if (watch.managed)
    pkey_mprotect(pages, bytes, PROT_READ | PROT_WRITE, closed ? closedKey() : 0);
  else if (closed)
    mprotect(pages, bytes, watch.touch.written ? PROT_NONE : PROT_READ);
  else
    mprotect(pages, bytes, PROT_READ | PROT_WRITE);
}

/// Opens the pages of the watches that match, even where another watch shares them.
template <class Predicate> std::vector<Watch> open(State &state, Predicate matches) {
  std::vector<Watch> opened;
  std::erase_if(state.history.watches, [&](const Watch &watch) {
    if (!matches(watch))
      return false;
    ++openings;
    protect(opened.emplace_back(watch), false);
    return true;
  });
  watching = !state.history.watches.empty();
  return opened;
}

std::vector<Watch> openRange(Address begin, uint64_t bytes) {
  return open(*LockedState(), [&](const Watch &watch) {
    return watch.end > begin && (watch.begin <= begin || watch.begin - begin < bytes);
  });
}

} // namespace

void watch(const std::shared_ptr<const Work> &work) {
  if (!work->watchable || launchesBlock())
    return;
  // A callback runs on a thread of the driver's, which takes no signals.
  if (const LockedState state;
      state->history.hasCallbacks || state->history.looks[work->launch.site]++ >= kMostPerSite)
    return;
  const std::vector<Range> touches = touchesOf(*work);
  bool lacksKey = false;
  {
    const LockedState state;
    std::vector<Watch> &watches = state->history.watches;
    const size_t most = std::min(watches.size() + kMostPerLaunch, kMostWatches);
    for (const Range &touch : touches) {
      const Allocation *record = state->memory.find(touch.begin);
      // Registered memory may share its pages with anything, even a stack.
      if (touch.vague || !record || record->life != Life::Live || record->space == Space::Device ||
          record->kind != Allocation::Kind::Plain || !record->contains(touch.end - 1) ||
          watches.size() == most || state->history.order.finished(work->stamp))
        continue;
      const bool managed = record->space == Space::Managed;
      lacksKey |= managed && closedKey() < 0;
      if (managed && closedKey() < 0)
        continue;
      watching = true;
      protect(watches.emplace_back(touch.begin & -kPageBytes,
                                   (touch.end + kPageBytes - 1) & -kPageBytes, managed, touch,
                                   work),
              true);
    }
  }
  if (lacksKey)
    session().reporter.gap("host accesses to managed memory in flight were not checked: that needs "
                           "memory protection keys");
}

void endWatches(State &state) {
  if (!anyWatches())
    return;
  const auto finished = [&](const Watch &watch) {
    return state.history.order.finished(watch.work->stamp);
  };
  for (const Watch &ended : open(state, finished))
    for (const Watch &watch : state.history.watches)
      if (watch.begin < ended.end && ended.begin < watch.end)
        protect(watch, true);
}

bool anyWatches() { return watching.load(std::memory_order_relaxed); }

void openPages(Address begin, uint64_t bytes) {
  if (existingSession() && !LockedState::heldByThisThread())
    openRange(begin, bytes);
}

bool mayTrap() { return anyWatches() || openings != 0; }

bool explainTrap(Caller &caller, const Segfault &segfault) {
  const Range access{segfault.address, segfault.address + 1, segfault.written};
  // Inside a hook, it is the driver that touches the memory.
  for (const Watch &watch : openRange(segfault.address, 1))
    if (!Call::current() && overlap(watch.touch, access) &&
        reportOverlap(caller, *watch.work, watch.touch, nullptr, access))
      break;
  // Another thread may have opened the page since the fault. If none has, the fault is a real one.
  constinit thread_local uint64_t seen = 0;
  const uint64_t now = openings;
  return std::exchange(seen, now) != now;
}

} // namespace cuvet::runtime
