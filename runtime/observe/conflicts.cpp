#include "runtime/observe/conflicts.h"

#include "checks/order_rules.h"
#include "checks/wording.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/inspector.h"
#include "runtime/observe/recordings.h"
#include "runtime/observe/session.h"
#include "runtime/observe/tracing.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

constexpr size_t kMostSuspicions = 1024;

Context contextOf(const Work &work) {
  const LockedState state;
  const auto found = state->contexts.find(work.launch.context);
  return found == state->contexts.end() ? Context() : found->second;
}

Touch touchOf(const Work &work, const Range &range, Inspector &inspector) {
  if (!work.launch.kernel && work.call.empty())
    return {.written = range.written};
  Touch touch{.by = work.releases ? Touch::By::QueuedFree : Touch::By::Copy,
              .name = work.call,
              .stream = inspector.keep(cat("stream ", hex(work.stream))),
              .written = range.written,
              .atomic = range.atomic,
              .site = work.launch.site};
  if (work.launch.kernel) {
    touch.by = Touch::By::Kernel;
    touch.name = inspector.keep(work.launch.kernel->shortName());
  }
  if (work.stream == addressOf(CU_STREAM_LEGACY))
    touch.stream = "the default stream";
  else if (work.stream == addressOf(CU_STREAM_PER_THREAD))
    touch.stream = "a per-thread stream";
  if (work.node != 0)
    touch.stream = inspector.keep(cat("node ", work.node, " of a graph in ", touch.stream));
  return touch;
}

Verdict judgePair(const Suspicion &pair, std::span<const Range> earlier,
                  std::span<const Range> later) {
  const std::optional<std::pair<Range, Range>> conflict = findConflict(earlier, later);
  if (!conflict)
    return std::nullopt;
  const auto &[first, second] = *conflict;
  // The buffer may have been released since.
  Inspector inspector(pair.earlier->launch.number);
  Verdict verdict = judge(Overlap{inspector.describe(std::max(first.begin, second.begin)),
                                  touchOf(*pair.earlier, first, inspector),
                                  touchOf(*pair.later, second, inspector)});
  for (const auto &[work, range] :
       {std::pair(pair.earlier.get(), &first), {pair.later.get(), &second}})
    if (verdict && work->launch.kernel)
      verdict->note(siteOf(work->launch, contextOf(*work), range->source),
                    range->written ? "the store is here" : "the load is here");
  return verdict;
}

/// What is known before the work has run.
std::vector<Range> touchesOf(const Work &work) {
  if (!work.launch.kernel)
    return work.touches;
  if (work.launch.kernel->signals.load().any)
    return {};
  std::vector<Range> touches;
  std::set<std::pair<Address, bool>> vague;
  for (const ptx::Access &access : certainAccesses(work.launch, contextOf(work))) {
    if (access.partial)
      continue;
    Range touch{.written = access.written, .source = access.source, .atomic = access.atomic};
    if (access.address) {
      touch.begin = *access.address;
      touch.end = touch.begin + access.bytes;
    } else if (const std::optional<Allocation> record = allocationAt(access.origin.value().value);
               record && record->base == access.origin->value &&
               record->factsAt(record->base).extent &&
               vague.emplace(record->base, access.written).second) {
      touch.begin = record->base;
      touch.end = touch.begin + record->bytes;
      touch.vague = true;
    } else {
      continue;
    }
    touches.push_back(touch);
  }
  return touches;
}

std::vector<Range> allTouchesOf(const Work &work) {
  std::vector<Range> touches = touchesOf(work);
  if (work.recording)
    std::ranges::copy(work.recording->touches.value(), std::back_inserter(touches));
  return touches;
}

} // namespace

bool compare(Caller &caller, const std::shared_ptr<const Work> &earlier,
             const std::shared_ptr<const Work> &later) {
  const Suspicion pair{earlier, later};
  if (const std::vector<Range> first = touchesOf(*earlier);
      !first.empty() && caller.report(judgePair(pair, first, touchesOf(*later))))
    return true;
  const LockedState state;
  std::vector<Suspicion> &suspicions = state->history.suspicions;
  if ((!earlier->recording && !later->recording) || suspicions.size() == kMostSuspicions)
    return false;
  for (const Work *work : {earlier.get(), later.get()})
    if (work->recording)
      work->recording->wanted = true;
  suspicions.push_back(pair);
  return false;
}

void report(const HostAccessInFlight &found) {
  const auto host = std::make_shared<const Work>(Work{.launch = {.site = found.site}});
  Verdict verdict = judgePair({found.work, host}, {&found.touch, 1}, {&found.access, 1});
  if (!verdict)
    return;
  const SiteId queued = found.work->launch.site;
  if (found.site == kNoSite)
    verdict->note(queued, "the bytes changed between this call and the host's wait for it");
  if (found.mayBePoll)
    return session().reporter.reportIfFails(*verdict, found.site, kNoSite);
  session().reporter.report(*verdict, found.site != kNoSite ? found.site : queued, kNoSite);
}

void settleSuspicions() {
  if (!session().options.deep || !readRecordings())
    return;
  std::vector<Suspicion> ready;
  std::erase_if(LockedState()->history.suspicions, [&](const Suspicion &pair) {
    const auto isRead = [](const Work &work) { return !work.recording || work.recording->touches; };
    if (!isRead(*pair.earlier) || !isRead(*pair.later))
      return false;
    ready.push_back(pair);
    return true;
  });
  for (const Suspicion &pair : ready)
    if (const Verdict verdict =
            judgePair(pair, allTouchesOf(*pair.earlier), allTouchesOf(*pair.later)))
      session().reporter.report(*verdict, pair.later->launch.site, kNoSite);
}

} // namespace cuvet::runtime
