#include "runtime/observe/contexts.h"

#include "runtime/observe/conflicts.h"
#include "runtime/observe/device_fault.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/leaks.h"
#include "runtime/observe/mailbox.h"
#include "runtime/observe/memory.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/own.h"
#include "runtime/observe/session.h"
#include "runtime/observe/watches.h"
#include "runtime/observe/zone_reads.h"

#include <cstdlib>
#include <unistd.h>

namespace cuvet::runtime {
namespace {

/// Finds a fault that no call of the program's has returned, and reads what the device has noted.
void lastLook(Handle context) {
  orderAllDone();
  readMailboxes();
  reportHostAccesses();
  const InContext inContext(context);
  if (session().captures != 0 || !inContext)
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
}

bool isActive(int device) {
  unsigned flags = 0;
  int active = 1;
  DRIVER(cuDevicePrimaryCtxGetState)(device, &flags, &active);
  return active != 0;
}

/// Passes on a call after which the device's primary context may be gone.
Status endPrimary(Call &call, int device, bool resets) {
  const Handle context = LockedState()->primaryContexts[device];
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

} // namespace

Status onPrimaryRetain(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS) {
    const Handle context = *call.pointer<Handle>(0);
    LockedState()->primaryContexts[static_cast<int>(call.words[1])] = context;
  }
  return status;
}

Status onPrimaryEnd(Call &call) {
  return endPrimary(call, static_cast<int>(call.words[0]), call.target.api != nullptr);
}

Status onGreenCreate(Call &call) {
  const Status status = call.forward();
  const auto device = static_cast<int>(call.words[2]);
  CUcontext converted = nullptr;
  CUcontext primary = nullptr;
  // The green context has retained the primary one, so this starts nothing.
  if (status != CUDA_SUCCESS ||
      DRIVER(cuCtxFromGreenCtx)(&converted, *call.pointer<CUgreenCtx>(0)) != CUDA_SUCCESS ||
      DRIVER(cuDevicePrimaryCtxRetain)(&primary, device) != CUDA_SUCCESS)
    return status;
  DRIVER(cuDevicePrimaryCtxRelease)(device);
  const LockedState state;
  state->primaryContexts[device] = addressOf(primary);
  state->greenContexts[addressOf(converted)] = state->greenContexts[*call.pointer<Handle>(0)] =
      device;
  session().hasGreenContexts = true;
  return status;
}

Status onGreenStreamCreate(Call &call) {
  const InContext inContext(primaryOf(call.words[1]));
  return onAllocate(call);
}

Status onGreenDestroy(Call &call) {
  CUcontext converted = nullptr;
  if (!LockedState()->greenContexts.contains(call.words[0]))
    return call.forward();
  DRIVER(cuCtxFromGreenCtx)(&converted, call.pointer<CUgreenCtx_st>(0));
  int device = 0;
  {
    const LockedState state;
    device = state->greenContexts[call.words[0]];
    state->greenContexts.erase(call.words[0]);
    state->greenContexts.erase(addressOf(converted));
    // The events that follow recorded launches may be the green context's.
    for (const auto &recording : std::exchange(state->history.recordings, {}))
      recording->touches.emplace();
  }
  return endPrimary(call, device, false);
}

// Whether that was the last reference is not known, so all that the context owns is forgotten.
Status onContextDetach(Call &call) {
  const Status status = onContextDestroy(call);
  const LockedState state;
  for (AllocationMap *map : {&state->memory, &state->handles})
    map->forgetIf([&](const Allocation &record) { return record.context == call.words[0]; });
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
  if (status != CUDA_SUCCESS)
    return status;
  const int device = currentContext().device;
  const InContext inPeer(call.words[0]);
  const int peer = currentContext().device;
  LockedState()->peers.emplace(device, peer);
  return status;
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
      // Where another thread than the main one calls `exit`, this is the first chance.
      if (gettid() != getpid())
        findReferenced(/*onDevice=*/true);
      const auto contexts = LockedState()->contexts;
      for (const auto &[handle, context] : contexts)
        if (!context.faulted)
          lastLook(handle);
    });
  });
}

} // namespace cuvet::runtime
