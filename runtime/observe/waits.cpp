#include "runtime/observe/waits.h"

#include "checks/order_rules.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"

#include <cstdlib>

namespace cuvet::runtime {
namespace {

Status waitFor(Call &call, Handle context, std::optional<Handle> stream) {
  const uint64_t before = LockedState()->launches.count();
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  LockedState()->launches.finish(context, stream ? std::optional(streamKey(*stream)) : stream,
                                 before);
  stream ? orderStreamDone(*stream) : orderContextDone(context);
  return status;
}

void noteEventDone(Handle event) {
  std::optional<Marker> marker;
  if (const LockedState state; state->events.contains(event)) {
    marker = state->events[event];
    state->launches.finish(marker->context, marker->stream, marker->launchesBefore);
  }
  if (marker || !isOwnEvent(event))
    orderEventDone(event);
}

} // namespace

Status onWait(Call &call) {
  const Arguments arguments = call.arguments();
  const std::optional<Word> event = arguments.find(Role::Event);
  if (!event)
    return waitFor(call, currentContextHandle(),
                   arguments.find(Role::Stream) ? std::optional(call.stream()) : std::nullopt);
  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    noteEventDone(*event);
  if (status == CUDA_SUCCESS && arguments.api->wait == Wait::Always)
    noteAwaited(call, *event);
  return status;
}

Status onElapsedTime(Call &call) {
  const Status status = call.forward();
  for (size_t index = 1; status == CUDA_SUCCESS && index <= 2; ++index)
    noteEventDone(call.words[index]);
  return status;
}

void noteAwaited(Call &call, Handle event) {
  const bool recorded = LockedState()->events.contains(event);
  if (recorded || !isOwnEvent(event) || call.isLibrary())
    return;
  const SiteId site = call.site();
  const LockedState state;
  if (const Allocation *record = state->handles.find(event); record && record->life == Life::Live)
    state->history.unrecorded.try_emplace(event, call.name(), site, record->factsAt(event));
}

void closeEvent(Handle event) {
  const LockedState state;
  if (const auto wait = state->history.unrecorded.extract(event))
    state->history.neverRecorded.try_emplace(wait.mapped().site, wait.mapped());
}

void reportUnrecorded() {
  Reporter &reporter = session().reporter;
  if (!reporter.has(Check::StreamRace) && !reporter.has(Check::HostAccessInFlight) &&
      !reporter.has(Check::FreeInFlight))
    return;
  std::map<SiteId, History::Awaited> waits;
  {
    const LockedState state;
    waits = state->history.neverRecorded;
    for (const auto &[event, wait] : state->history.unrecorded)
      waits.try_emplace(wait.site, wait);
  }
  for (auto &[site, wait] : waits) {
    wait.event.name = "a handle";
    if (Verdict verdict =
            rules::unrecordedEvent({wait.call, wait.event, session().orderHidden.load()})) {
      verdict->severity = Severity::Warning;
      reporter.report(*verdict, site, kNoSite);
    }
  }
}

bool isOwnEvent(Handle event) {
  const LockedState state;
  const Allocation *record = state->handles.find(event);
  return record && !record->shared;
}

Status onContextWait(Call &call) {
  return waitFor(call, call.words[0] != 0 ? primaryOf(call.words[0]) : currentContextHandle(),
                 std::nullopt);
}

Status onEventRecord(Call &call) {
  const Handle event = call.arguments().get(Role::Event);
  Marker marker{currentContextHandle(), streamKey(call.stream())};
  const bool captured = isCapturing(call.stream());
  {
    const LockedState state;
    marker.launchesBefore = captured ? 0 : state->launches.count();
    state->events[event] = marker;
    state->history.unrecorded.erase(event);
    if (Allocation *record = state->handles.find(event))
      state->handles.noteUse(*record);
  }
  orderRecord(event, call.stream());
  // Another process may wait for it, and tell this one.
  if (!isOwnEvent(event))
    orderStreamDone(call.stream());
  return call.forward();
}

void noteDownload(Call &call) {
  const Handle context = currentContextHandle();
  const LockedState state;
  state->launches.finish(context, streamKey(call.stream()), state->launches.count());
}

Status onUnseenWork(Call &call) {
  ++LockedState()->unseenWork;
  return call.forward();
}

bool launchesBlock() {
  static const bool blocks = [] {
    const char *value = std::getenv("CUDA_LAUNCH_BLOCKING");
    return value && *value == '1';
  }();
  return blocks;
}

} // namespace cuvet::runtime
