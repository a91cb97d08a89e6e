#include "runtime/observe/refusals.h"

#include "runtime/host/frames.h"
#include "runtime/observe/session.h"

namespace cuvet::runtime {
namespace {

/// This thread's latest refusals, all of one attempt. The first `read` have had their status read.
struct Refusals {
  Attempt attempt = 0;
  std::array<Reporter::Id, 16> findings{};
  uint8_t count = 0;
  uint8_t read = 0;
};
constinit thread_local Refusals latest;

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
    noteStatusRead();
}

bool reportRefusal(Call &call, const Verdict &verdict, Attempt attempt) {
  if (!verdict)
    return false;
  const Reporter::Id id = session().reporter.report(*verdict, call.site(), call.site(),
                                                    Reporter::Occurrence::Excusable);
  runtimeCall().explained = true;
  if (attempt != latest.attempt || latest.count == latest.findings.size())
    latest = {attempt};
  latest.findings[latest.count++] = id;
  return true;
}

bool awaitsStatusRead() { return latest.read != latest.count; }

void noteStatusRead() {
  for (; awaitsStatusRead(); ++latest.read)
    session().reporter.excuse(latest.findings[latest.read], &Tally::excusedOnSuccess);
}

void noteRetry(Attempt attempt) {
  if (latest.attempt == 0 || attempt != latest.attempt)
    return;
  noteStatusRead();
  for (const Reporter::Id id : std::span(latest.findings).first(latest.count))
    session().reporter.excuse(id, &Tally::excused);
  latest = {};
}

void noteLaunched(const LaunchRecord &launch) {
  if (latest.count == 0)
    return;
  noteRetry(attemptOf(launch));
  latest = {};
}

} // namespace cuvet::runtime
