#include "runtime/observe/waits.h"

#include "checks/order_rules.h"
#include "runtime/observe/conflicts.h"
#include "runtime/observe/device_fault.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"
#include "runtime/observe/zone_reads.h"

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

/// Finds a fault that no call of the program's has returned, and reads what the device has noted.
void lastLook(Handle context) {
  orderAllDone();
  readMailboxes();
  if (session().captures != 0 || DRIVER(cuCtxPushCurrent)(at<CUctx_st>(context)) != CUDA_SUCCESS)
    return;
  if (!LockedState()->launches.unfinished(context).empty()) {
    const CUresult status = DRIVER(cuStreamQuery)(CU_STREAM_LEGACY);
    if (Caller caller; isSticky(status))
      explainDeviceFault(caller, "a last query by cuvet", status);
    else if (const LockedState state; status == CUDA_SUCCESS)
      state->launches.finish(context, addressOf(CU_STREAM_LEGACY), state->launches.count());
  }
  readMailboxes();
  settleSuspicions();
  checkRedZones(context);
  CUcontext popped = nullptr;
  DRIVER(cuCtxPopCurrent)(&popped);
}

bool isActive(int device) {
  unsigned flags = 0;
  int active = 1;
  DRIVER(cuDevicePrimaryCtxGetState)(device, &flags, &active);
  return active != 0;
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

void checkUnrecorded(std::optional<Handle> event) {
  std::vector<History::Awaited> waits;
  std::erase_if(LockedState()->history.unrecorded, [&](const auto &entry) {
    if (event && entry.first != *event)
      return false;
    waits.push_back(entry.second);
    return true;
  });
  for (History::Awaited &wait : waits) {
    wait.event.name = "a handle";
    // Another run may take a path that records it.
    if (Verdict verdict =
            rules::unrecordedEvent({wait.call, wait.event, session().orderHidden.load()})) {
      verdict->severity = Severity::Warning;
      session().reporter.report(*verdict, wait.site, kNoSite);
    }
  }
}

bool isOwnEvent(Handle event) {
  const LockedState state;
  const Allocation *record = state->handles.find(event);
  return record && !record->shared;
}

Status onContextWait(Call &call) {
  return waitFor(call, call.words[0] != 0 ? call.words[0] : currentContextHandle(), std::nullopt);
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
  }
  orderRecord(event, call.stream());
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

Status onPrimaryRetain(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS) {
    const Handle context = *call.pointer<Handle>(0);
    LockedState()->primaryContexts[static_cast<int>(call.words[1])] = context;
  }
  return status;
}

Status onPrimaryEnd(Call &call) {
  const auto device = static_cast<int>(call.words[0]);
  const Handle context = LockedState()->primaryContexts[device];
  const bool resets = call.target.api != nullptr;
  orderAllDone();
  if (resets && context != 0)
    lastLook(context);
  const Status status = call.forward();
  if (status == CUDA_SUCCESS && context != 0 && (resets || !isActive(device))) {
    readMailboxes();
    const SiteId site = call.site();
    LockedState()->tearDown(context, site);
  }
  return status;
}

Status onContextDestroy(Call &call) {
  const Handle context = call.words[0];
  if (LockedState()->contexts.contains(context))
    lastLook(context);
  const Status status = call.forward();
  if (status == CUDA_SUCCESS) {
    readMailboxes();
    const SiteId site = call.site();
    LockedState()->tearDown(context, site);
  }
  return status;
}

Status onEnablePeerAccess(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS || DRIVER(cuCtxPushCurrent)(call.pointer<CUctx_st>(0)) != CUDA_SUCCESS)
    return status;
  const int peer = currentContext().device;
  CUcontext popped = nullptr;
  DRIVER(cuCtxPopCurrent)(&popped);
  const int device = currentContext().device;
  LockedState()->peers.emplace(device, peer);
  return status;
}

bool launchesBlock() {
  static const bool blocks = [] {
    const char *value = std::getenv("CUDA_LAUNCH_BLOCKING");
    return value && *value == '1';
  }();
  return blocks;
}

// Registered after CUDA's own exit handlers, so that it runs before them.
void checkAtExit() {
  static constinit std::atomic_flag arranged;
  if (arranged.test_and_set())
    return;
  std::atexit([] {
    if (!existingSession())
      return;
    shielded([] {
      const auto contexts = LockedState()->contexts;
      for (const auto &[handle, context] : contexts)
        if (!context.faulted)
          lastLook(handle);
    });
  });
}

} // namespace cuvet::runtime
