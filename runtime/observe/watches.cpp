#include "runtime/observe/watches.h"

#include "runtime/host/signal_masks.h"
#include "runtime/host/stepper.h"
#include "runtime/observe/conflicts.h"
#include "runtime/observe/contexts.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/polling.h"
#include "runtime/observe/session.h"
#include "runtime/observe/tracing.h"
#include "runtime/observe/waits.h"

#include <algorithm>
#include <sys/mman.h>

namespace cuvet::runtime {
namespace {

using enum Watch::Means;

constexpr size_t kMostWatches = 256;
constexpr size_t kMostPerWork = 16;
/// Protecting pages costs more than most copies, and tracing a kernel's threads far more, so a loop
/// has only its first rounds watched.
constexpr uint32_t kCopyRounds = 16;
constexpr uint32_t kLaunchRounds = 3;

constinit std::atomic<bool> anyToReport = false;
constinit std::atomic<uint64_t> openings = 0;

/// Negative where the processor has none. Threads start with no access by any key but zero.
int closedKey() {
  static const int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  return key;
}

void protect(const Watch &watch, bool closed) {
  void *pages = at<void>(watch.begin);
  const size_t bytes = watch.end - watch.begin;
  const int whileClosed = watch.touch.written ? PROT_NONE : PROT_READ;
  if (watch.means == ProtectionKey)
    pkey_mprotect(pages, bytes, PROT_READ | PROT_WRITE, closed ? closedKey() : 0);
  else if (watch.means == Protection)
    mprotect(pages, bytes, closed ? whileClosed : PROT_READ | PROT_WRITE);
}

/// Closes the pages of all the watches that share one with this, the strictest last.
void closeAround(State &state, const Watch &around) {
  for (const bool written : {false, true})
    for (const Watch &watch : state.history.watches)
      if (watch.touch.written == written && watch.begin < around.end && around.begin < watch.end)
        protect(watch, true);
}

/// Whether any change to the buffer is certain to be the doing of host code that no stream has run.
bool isHostOnly(State &state, Address address) {
  const Allocation *record = state.memory.find(address);
  return record && record->life == Life::Live && record->hostOnly == state.unseenWork &&
         !state.history.hasCallbacks;
}

void compareContents(State &state, const Watch &watch) {
  if (!isHostOnly(state, watch.begin))
    return;
  const auto *now = at<const std::byte>(watch.begin);
  const std::byte *changed =
      std::mismatch(watch.contents.begin(), watch.contents.end(), now).second;
  if (addressOf(changed) == watch.end)
    return;
  state.history.changes.push_back(
      {watch.work, watch.touch, {addressOf(changed), addressOf(changed) + 1, true}});
  anyToReport = true;
}

/// Ends the watches that match. Their pages stay closed where another watch shares them.
template <class Predicate> std::vector<Watch> open(State &state, Predicate matches) {
  std::vector<Watch> opened;
  std::erase_if(state.history.watches, [&](const Watch &watch) {
    if (!matches(watch))
      return false;
    if (watch.means == Comparison) {
      compareContents(state, watch);
    } else if (watch.means != Lifted) {
      ++openings;
      protect(opened.emplace_back(watch), false);
    }
    return true;
  });
  for (const Watch &ended : opened)
    closeAround(state, ended);
  watching = !state.history.watches.empty();
  return opened;
}

bool protects(const Watch &watch, Address begin, uint64_t bytes) {
  return watch.means <= ProtectionKey && watch.end > begin &&
         (watch.begin <= begin || watch.begin - begin < bytes);
}

/// The runs of host memory that the work is certain to touch, each within one buffer.
std::vector<Range> rangesOf(const Work &work) {
  if (!work.launch.kernel)
    return work.touches;
  std::vector<Range> ranges;
  const auto isPlain = [](const ptx::Access &access) {
    return access.address && !access.partial && !access.atomic;
  };
  if (!work.launch.kernel->signals.load().any)
    for (const ptx::Access &access : accessesAtEnds(work.launch, currentContext(), isPlain))
      ranges.push_back({.begin = access.address.value(),
                        .end = access.address.value() + access.bytes,
                        .written = access.written,
                        .source = access.source});
  std::ranges::sort(ranges, {},
                    [](const Range &range) { return std::pair(!range.written, range.begin); });
  std::vector<Range> runs;
  const LockedState state;
  for (const Range &range : ranges)
    if (!runs.empty() && runs.back().written == range.written && range.begin <= runs.back().end &&
        state->memory.find(range.begin) == state->memory.find(runs.back().begin))
      runs.back().end = std::max(runs.back().end, range.end);
    else
      runs.push_back(range);
  return runs;
}

std::optional<Watch> watchFor(State &state, const Allocation &buffer, const Range &touch,
                              const Context &context) {
  const bool managed = buffer.space == Space::Managed;
  // Registered memory is the program's own, which it may unmap or protect.
  if (buffer.kind != Allocation::Kind::Plain || buffer.protectedByProgram ||
      !buffer.contains(touch.end - 1) || (managed && !context.concurrentManagedAccess))
    return std::nullopt;
  const Address end = touch.end + (buffer.contains(touch.end) ? 0 : buffer.paddingBytes);
  Watch watch{roundUp(touch.begin, kPageBytes), end / kPageBytes * kPageBytes,
              managed ? ProtectionKey : Protection, touch};
  // A key cannot leave a page open to reading alone.
  if (watch.begin < watch.end && !anyThreadBlocksSegfaults() &&
      (!managed || (touch.written && closedKey() >= 0)))
    return watch;
  if (touch.written || !isHostOnly(state, touch.begin))
    return std::nullopt;
  const Address compared = std::min(touch.end, touch.begin + 2 * kPageBytes);
  return Watch{touch.begin, compared,
               Comparison,  touch,
               nullptr,     {at<const std::byte>(touch.begin), at<const std::byte>(compared)}};
}

bool isNearEnd(const HostAccessInFlight &read) {
  return read.touch.end - read.access.begin <= kLargestFlag;
}

} // namespace

bool watch(const std::shared_ptr<const Work> &work) {
  if (!work->watchable || launchesBlock())
    return false;
  const Context context = currentContext();
  // A callback runs on a thread of the driver's, which takes no signals.
  if (const LockedState state;
      !state->history.watchedSites.take(mix(work->launch.site, work->node),
                                        work->launch.kernel ? kLaunchRounds : kCopyRounds) ||
      state->history.hasCallbacks) {
    ++state.tally().unwatchedRanges;
    return false;
  }
  checkAtExit();
  const bool wasFinished = LockedState()->history.order.finished(work->stamp);
  const std::vector<Range> touches = rangesOf(*work);
  const LockedState state;
  // Another thread may have waited meanwhile.
  if (!wasFinished && state->history.order.finished(work->stamp))
    return false;
  std::vector<Watch> &watches = state->history.watches;
  const size_t most = std::min(watches.size() + kMostPerWork, kMostWatches);
  bool missed = touches.empty();
  bool whole = !missed;
  for (const Range &touch : touches) {
    const Allocation *buffer = state->memory.find(touch.begin);
    if (!buffer || buffer->life != Life::Live || !buffer->isOnHost())
      continue;
    std::optional<Watch> made =
        watches.size() < most ? watchFor(*state, *buffer, touch, context) : std::nullopt;
    missed |= !made;
    whole &= !touch.written || (made && made->begin == touch.begin && made->end >= touch.end);
    if (!made)
      continue;
    made->work = work;
    watching = true;
    closeAround(*state, watches.emplace_back(std::move(*made)));
  }
  state.tally().unwatchedRanges += missed;
  return whole;
}

void endWatches(State &state) {
  if (anyWatches())
    open(state,
         [&](const Watch &watch) { return state.history.order.finished(watch.work->stamp); });
}

void endWatchesBefore(State &state, HappensBefore::Stream stream, const Work *except) {
  open(state, [&](const Watch &watch) {
    return watch.work.get() != except && state.history.order.precedes(watch.work->stamp, stream);
  });
}

// This may run in a signal handler, so it neither allocates nor frees.
void openPages(Address begin, uint64_t bytes) {
  if (!existingSession() || LockedState::heldByThisThread())
    return;
  const LockedState state;
  for (Watch &watch : state->history.watches)
    if (protects(watch, begin, bytes)) {
      ++openings;
      ++state.tally().unwatchedRanges;
      protect(watch, false);
      watch.means = Lifted;
    }
}

void beforeProtecting(Address begin, uint64_t bytes) {
  if (!existingSession() || !session().hasHostMemory || LockedState::heldByThisThread())
    return;
  openPages(begin, bytes);
  const LockedState state;
  for (Address next = begin; next - begin < bytes;) {
    Allocation *buffer = state->memory.findOverlap(next, bytes - (next - begin));
    if (!buffer)
      return;
    buffer->protectedByProgram = true;
    buffer->hostOnly.reset();
    next = buffer->base + buffer->bytes;
  }
}

bool mayTrap() { return anyWatches() || openings != 0; }

Resume explainTrap(Caller &caller, const Segfault &segfault) {
  const Range access{segfault.address, segfault.address + 1, segfault.written};
  Resume resume = Resume::Again;
  const std::vector<Watch> opened = open(
      *LockedState(), [&](const Watch &watch) { return protects(watch, segfault.address, 1); });
  for (const Watch &watch : opened) {
    // Inside a hook, it is the driver that touches the memory.
    if (Call::current() || !findConflict({&watch.touch, 1}, {&access, 1}))
      continue;
    const HostAccessInFlight found{watch.work, watch.touch, access, caller.site()};
    // The host may be polling a flag, a word of a small record, or the last word of a download.
    if (segfault.written ||
        (watch.touch.end - watch.touch.begin > kPageBytes && !isNearEnd(found))) {
      report(found);
      break;
    }
    const LockedState state;
    state->history.order.syncStream(watch.work->stamp.stream);
    endWatches(*state);
    if (state->history.flagRead) {
      ++state.tally().unwatchedRanges;
      break;
    }
    state->history.flagRead = found;
    anyToReport = true;
    resume = Resume::Stepping;
    break;
  }
  // Another thread may have opened the page since the fault. If none has, the fault is a real one.
  constinit thread_local uint64_t seen = 0;
  const uint64_t now = openings;
  return std::exchange(seen, now) != now ? resume : Resume::No;
}

void reportHostAccesses(bool afterQuery) {
  if (!anyToReport.load(std::memory_order_relaxed))
    return;
  std::vector<HostAccessInFlight> found;
  {
    const LockedState state;
    History &history = state->history;
    found = std::exchange(history.changes, {});
    if (const std::optional<bool> polls = history.flagRead ? takePollVerdict() : std::nullopt) {
      HostAccessInFlight read = std::exchange(history.flagRead, std::nullopt).value();
      read.mayBePoll = *polls || afterQuery;
      if (read.mayBePoll && isNearEnd(read))
        ++state.tally().unwatchedRanges;
      else
        found.push_back(read);
    }
    anyToReport = history.flagRead.has_value();
  }
  for (const HostAccessInFlight &access : found)
    report(access);
}

} // namespace cuvet::runtime
