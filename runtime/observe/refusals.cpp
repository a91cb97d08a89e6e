#include "runtime/observe/refusals.h"

#include "runtime/host/frames.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"

namespace cuvet::runtime {
namespace {

/// This thread's latest refusals, all of one attempt. The first `read` have had their status read.
struct Refusals {
  Attempt attempt = 0;
  uint64_t buffers = 0; ///< Of a launch whose status went straight to the program.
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

/// A hash of the buffers that a launch is given, in any order. Zero with none.
uint64_t buffersOf(const LaunchRecord &launch) {
  uint64_t hash = 0;
  const LockedState state;
  forEachWord(launch.arguments, [&](size_t, Word word) {
    if (const Allocation *buffer = state->memory.find(word))
      hash += mix(0, buffer->base);
  });
  return hash;
}

} // namespace

void reportRefusal(Call &call, const Fault &fault, const LaunchRecord &launch) {
  // A search may change an argument along with the shape.
  const uint64_t buffers = isChevronLaunch(stackAt(call.site())) ? 0 : buffersOf(launch);
  const Attempt attempt = attemptOf(launch);
  if (buffers != 0 && buffers == latest.buffers)
    latest.attempt = attempt;
  reportRefusal(call, fault, attempt);
  latest.buffers = buffers;
  // And it may go upwards.
  if (const LaunchRecord before = LockedState()->launches.latest(); attemptOf(before) == attempt)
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
  if (latest.buffers != 0 && latest.buffers == buffersOf(launch))
    noteStatusRead();
  latest = {};
}

} // namespace cuvet::runtime
