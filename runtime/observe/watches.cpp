#include "runtime/observe/watches.h"

#include "runtime/observe/conflicts.h"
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
    mprotect(pages, bytes, watch.written ? PROT_NONE : PROT_READ);
  else
    mprotect(pages, bytes, PROT_READ | PROT_WRITE);
}

/// Closes the pages of all the watches that share one with this, the strictest last.
void closeAround(State &state, const Watch &around) {
  for (const bool written : {false, true})
    for (const Watch &watch : state.history.watches)
      if (watch.written == written && watch.begin < around.end && around.begin < watch.end)
        protect(watch, true);
}

/// Ends the watches that match. Their pages stay closed where another watch shares them.
template <class Predicate> std::vector<Watch> open(State &state, Predicate matches) {
  std::vector<Watch> opened;
  std::erase_if(state.history.watches, [&](const Watch &watch) {
    if (!matches(watch))
      return false;
    ++openings;
    protect(opened.emplace_back(watch), false);
    return true;
  });
  for (const Watch &ended : opened)
    closeAround(state, ended);
  watching = !state.history.watches.empty();
  return opened;
}

std::vector<Watch> openRange(Address begin, uint64_t bytes) {
  return open(*LockedState(), [&](const Watch &watch) {
    return watch.end > begin && (watch.begin <= begin || watch.begin - begin < bytes);
  });
}

/// The spans whose bytes only the work's recording will tell, and what is certain.
std::vector<Range> rangesToWatch(const Work &work) {
  std::vector<Range> ranges = touchesOf(work);
  std::erase_if(ranges, [](const Range &range) { return range.vague; });
  if (!work.recording)
    return ranges;
  std::vector<Range> spans;
  for (const Recording::Map &map : work.recording->maps) {
    // The first and the last thread mostly show the two ends, and the rest is the program's to use.
    Range span{map.buffer.end, map.buffer.begin, map.buffer.written};
    for (const Range &range : ranges)
      if (overlap(range, map.buffer)) {
        span.begin = std::min(span.begin, range.begin);
        span.end = std::max(span.end, range.end);
      }
    spans.push_back(span.begin < span.end ? span : map.buffer);
  }
  ranges.insert(ranges.begin(), spans.begin(), spans.end());
  return ranges;
}

} // namespace

void watch(const std::shared_ptr<const Work> &work) {
  if (!work->watchable || launchesBlock())
    return;
  // A callback runs on a thread of the driver's, which takes no signals.
  if (const LockedState state; state->history.hasCallbacks ||
                               !state->history.watchedSites.take(work->launch.site, kMostPerSite))
    return;
  const std::vector<Range> touches = rangesToWatch(*work);
  bool lacksKey = false;
  {
    const LockedState state;
    std::vector<Watch> &watches = state->history.watches;
    const size_t most = std::min(watches.size() + kMostPerLaunch, kMostWatches);
    for (const Range &touch : touches) {
      const Allocation *record = state->memory.find(touch.begin);
      // Registered memory may share its pages with anything, even a stack.
      if (!record || record->life != Life::Live || record->space == Space::Device ||
          record->kind != Allocation::Kind::Plain || !record->contains(touch.end - 1) ||
          watches.size() == most || state->history.order.finished(work->stamp))
        continue;
      const bool managed = record->space == Space::Managed;
      lacksKey |= managed && closedKey() < 0;
      if (managed && closedKey() < 0)
        continue;
      watching = true;
      closeAround(*state, watches.emplace_back(touch.begin & -kPageBytes,
                                               (touch.end + kPageBytes - 1) & -kPageBytes, managed,
                                               touch.written, work));
    }
  }
  if (lacksKey)
    session().reporter.gap("host accesses to managed memory in flight were not checked: that needs "
                           "memory protection keys");
}

void endWatches(State &state) {
  if (anyWatches())
    open(state,
         [&](const Watch &watch) { return state.history.order.finished(watch.work->stamp); });
}

void endWatchesBefore(HappensBefore::Stream stream) {
  if (!anyWatches())
    return;
  const LockedState state;
  open(*state, [&](const Watch &watch) {
    return state->history.order.precedes(watch.work->stamp, stream);
  });
}

bool anyWatches() { return watching.load(std::memory_order_relaxed); }

void openPages(Address begin, uint64_t bytes) {
  if (existingSession() && !LockedState::heldByThisThread())
    openRange(begin, bytes);
}

bool mayTrap() { return anyWatches() || openings != 0; }

bool explainTrap(Caller &caller, const Segfault &segfault) {
  const auto access = std::make_shared<const Work>(
      Work{.launch = {.site = caller.site()},
           .touches = {{segfault.address, segfault.address + 1, segfault.written}}});
  std::set<const Work *> compared;
  // Inside a hook, it is the driver that touches the memory.
  for (const Watch &watch : openRange(segfault.address, 1))
    if (!Call::current() && compared.insert(watch.work.get()).second &&
        compare(caller, watch.work, access))
      break;
  // Another thread may have opened the page since the fault. If none has, the fault is a real one.
  constinit thread_local uint64_t seen = 0;
  const uint64_t now = openings;
  return std::exchange(seen, now) != now;
}

} // namespace cuvet::runtime
