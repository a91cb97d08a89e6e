#include "runtime/observe/refusals.h"

#include "runtime/host/frames.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

struct Refusal {
  Attempt attempt = 0;
  Reporter::Id finding = Reporter::kHidden;
  bool unread = false;
};
/// This thread's latest, in a ring.
constinit thread_local std::array<Refusal, 16> latest{};
constinit thread_local size_t refusals = 0;

void markRead(Refusal &refusal) {
  if (std::exchange(refusal.unread, false))
    session().reporter.excuse(refusal.finding, &Tally::excusedOnSuccess);
}

/// Of the same kernel and arguments, whatever the shape.
Attempt attemptOf(const LaunchRecord &launch) {
  const std::string_view arguments(reinterpret_cast<const char *>(launch.arguments.data()),
                                   launch.arguments.size());
  return mix(addressOf(launch.kernel.get()), std::hash<std::string_view>()(arguments)) | 1;
}

} // namespace

void reportRefusal(Call &call, const Fault &fault, const LaunchRecord &launch) {
  const Attempt attempt = attemptOf(launch);
  reportRefusal(call, fault, attempt);
  // A search for the largest shape may go upwards.
  const LaunchRecord before = LockedState()->launches.latest();
  if (attemptOf(before) == attempt || !isChevronLaunch(stackAt(call.site())))
    noteLatestRead();
}

bool reportRefusal(Call &call, const Verdict &verdict, Attempt attempt) {
  if (!verdict)
    return false;
  const Reporter::Id id = session().reporter.report(*verdict, call.site(), call.site(),
                                                    Reporter::Occurrence::Excusable);
  runtimeCall().explained = true;
  latest[refusals++ % latest.size()] = {attempt, id, true};
  return true;
}

bool awaitsStatusRead() { return refusals != 0 && std::ranges::any_of(latest, &Refusal::unread); }

void noteStatusRead() { std::ranges::for_each(latest, markRead); }

void noteLatestRead() { markRead(latest[(refusals - 1) % latest.size()]); }

void noteRetry(Attempt attempt) {
  if (refusals == 0 || attempt == 0)
    return;
  for (Refusal &refusal : latest)
    if (refusal.attempt == attempt) {
      markRead(refusal);
      session().reporter.excuse(std::exchange(refusal, {}).finding, &Tally::excused);
    }
}

void noteLaunched(const LaunchRecord &launch) {
  if (refusals != 0)
    noteRetry(attemptOf(launch));
}

} // namespace cuvet::runtime
