#include "runtime/observe/waits.h"

#include "runtime/observe/device_fault.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/guards.h"
#include "runtime/observe/session.h"

#include <cstdlib>

namespace cuvet::runtime {
namespace {

Status waitFor(Call &call, Handle context, std::optional<Handle> stream) {
  const uint64_t before = LockedState()->launches.count();
  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    LockedState()->launches.finish(context, stream, before);
  return status;
}

/// Finds a fault that no call of the program's has returned, and reads the red zones.
void lastLook(Handle context) {
  if (session().captures != 0)
    return;
  const bool busy = !LockedState()->launches.unfinished(context).empty();
  if (busy && DRIVER(cuCtxPushCurrent)(at<CUctx_st>(context)) == CUDA_SUCCESS) {
    const CUresult status = DRIVER(cuStreamQuery)(CU_STREAM_LEGACY);
    if (Caller caller; isSticky(status))
      explainDeviceFault(caller, "a last query by cuvet", status);
    else if (const LockedState state; status == CUDA_SUCCESS)
      state->launches.finish(context, addressOf(CU_STREAM_LEGACY), state->launches.count());
    CUcontext popped = nullptr;
    DRIVER(cuCtxPopCurrent)(&popped);
  }
  checkRedZones(context);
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
                   arguments.find(Role::Stream) ? std::optional(streamKey(call.stream()))
                                                : std::nullopt);
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  const LockedState state;
  if (const auto found = state->events.find(*event); found != state->events.end())
    state->launches.finish(found->second.context, found->second.stream,
                           found->second.launchesBefore);
  return status;
}

Status onContextWait(Call &call) {
  return waitFor(call, call.words[0] != 0 ? call.words[0] : currentContextHandle(), std::nullopt);
}

Status onEventRecord(Call &call) {
  Marker marker{currentContextHandle(), streamKey(call.stream())};
  if (!isCapturing(call.stream())) {
    const LockedState state;
    marker.launchesBefore = state->launches.count();
    state->events[call.arguments().get(Role::Event)] = marker;
  }
  return call.forward();
}

void noteDownload(Call &call) {
  const Handle context = currentContextHandle();
  const LockedState state;
  state->launches.finish(context, streamKey(call.stream()), state->launches.count());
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
  if (resets && context != 0)
    lastLook(context);
  const Status status = call.forward();
  if (status == CUDA_SUCCESS && context != 0 && (resets || !isActive(device))) {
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
