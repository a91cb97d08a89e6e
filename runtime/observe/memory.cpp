#include "runtime/observe/memory.h"

#include "checks/rules.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/exports.h"
#include "runtime/observe/guards.h"
#include "runtime/observe/host_access.h"
#include "runtime/observe/inspector.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/refusals.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"

namespace cuvet::runtime {
namespace {

using Kind = Allocation::Kind;

/// A pool or a mapping may be of host or managed memory.
Space spaceOf(Address address, Space otherwise) {
  const Space space = probe(address);
  return space == Space::Unknown ? otherwise : space;
}

bool isReleased(Word handle) {
  const LockedState state;
  const Allocation *record = state->handles.find(handle);
  return record && record->life == Life::Freed;
}

bool explainRelease(Call &call, Word address, Family family) {
  Inspector inspector;
  Release release{.call = call.name(), .family = family};
  if (isOpaque(family)) {
    // A library may have handles from calls that the driver does not export.
    release.pointer = inspector.describeHandle(address, family);
    return !call.isLibrary() && call.report(judge(release));
  }
  release.pointer = inspector.describe(address, Needs::CudaMemory);
  if (const std::optional<Allocation> record = allocationAt(address);
      record && record->kind == Kind::Registered)
    release.pointer.family = Family::None;
  return call.report(judge(release));
}

void explainRegistration(Call &call, Registration::Action action) {
  if (call.isLibrary())
    return;
  const Address address = call.arguments().get(Role::Pointer);
  Inspector inspector;
  Registration facts{.call = call.name(), .action = action, .pointer = inspector.describe(address)};
  {
    const LockedState state;
    const Allocation *record =
        state->memory.findOverlap(address, call.arguments().get(Role::Width, 1));
    facts.registered = record && record->kind == Kind::Registered;
    if (*facts.registered) {
      facts.offset = address - record->base;
      facts.registration = record->origin;
    }
  }
  // Nothing has gone wrong yet: programs ask in this way whether memory is pinned.
  if (reportRefusal(call, judge(facts), 0))
    noteLatestRead();
}

bool isRefusal(Status status) {
  return status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED ||
         status == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
}

} // namespace

Allocation madeBy(Call &call, Kind kind) {
  const Context context = currentContext();
  return {.kind = kind,
          .allocator = call.name(),
          .origin = call.site(),
          .context = context.handle,
          .device = context.device};
}

void track(const Allocation &allocation) {
  watchOnHost(allocation);
  const LockedState state;
  state.tally().attached.set(1);
  state.tally().allocations += allocation.space != Space::Handle && allocation.kind != Kind::Symbol;
  state->uploads.overwrite(allocation.base, allocation.bytes);
  state->guardChanges += allocation.redZoneBytes != 0;
  Allocation &record = state->mapOf(allocation.family).add(allocation);
  if (record.space == Space::Device && record.family == Family::Device &&
      record.kind != Kind::Imported && !state->launches.anyMayWait())
    record.written = {state->unseenWork};
  if (record.isOnHost()) {
    record.hostOnly = state->unseenWork;
    session().hasHostMemory = true;
  }
}

Status onAllocate(Call &call) {
  const Api &api = *call.target.api;
  const Arguments arguments = call.arguments();
  Allocation allocation = madeBy(call, api.has(Role::Stream) ? Kind::Pooled : Kind::Plain);
  allocation.space = api.space;
  allocation.family = api.family;
  allocation.bytes = arguments.get(Role::Width, 1);
  allocation.variable = runtimeCall().arguments.get(Role::Out, arguments.get(Role::Out));

  if (const Status status = forwardGuarded(call, allocation); status != CUDA_SUCCESS)
    return status;
  allocation.base = *at<Word>(arguments.get(Role::Out));
  if (allocation.base == 0)
    return CUDA_SUCCESS;
  if (const std::optional<Word> pitch = arguments.find(Role::OutPitch)) {
    allocation.pitch = *at<size_t>(*pitch);
    allocation.rowBytes = allocation.bytes;
    allocation.bytes = allocation.pitch * arguments.get(Role::Height);
  }
  if (api.family == Family::Ipc)
    measureImport(call, allocation);
  if (allocation.kind == Kind::Pooled && isCapturing(call.stream())) {
    // It lives and dies with each launch of its graph.
    LockedState()->memory.forget(allocation.base, allocation.bytes);
    return CUDA_SUCCESS;
  }
  if (allocation.kind == Kind::Pooled) {
    allocation.space = spaceOf(allocation.base, allocation.space);
    orderStep(call.stream());
  }
  if (api.family == Family::Stream)
    orderNewStream(call, allocation.base, allocation.context,
                   api.has(Role::Flags) &&
                       !(arguments.narrow(Role::Flags) & CU_STREAM_NON_BLOCKING));
  allocation.shared =
      api.family == Family::Event &&
      (arguments.narrow(Role::Flags, CU_EVENT_INTERPROCESS) & CU_EVENT_INTERPROCESS);
  armRedZone(allocation);
  inheritContents(allocation);
  track(allocation);
  return CUDA_SUCCESS;
}

Status onRelease(Call &call) {
  const Family family = call.target.api->family;
  const Word address = call.arguments().get(Role::Pointer);
  if (address == 0)
    return call.forward();
  const SiteId site = call.site();
  const bool captured = call.target.api->has(Role::Stream) && isCapturing(call.stream());

  if (family == Family::Event)
    closeEvent(address);
  else if (call.target.api->wait == Wait::Possibly)
    orderAllDone();
  else if (family == Family::Device && !captured)
    orderRelease(call, address);

  // Another thread can be given the address before the driver returns, so the record goes first.
  std::optional<Allocation> before;
  bool faulty = false;
  {
    const LockedState state;
    AllocationMap &map = state->mapOf(family);
    if (Allocation *record = map.find(address); record && record->family != Family::Unknown) {
      before = *record;
      faulty = judge(Release{.family = family, .pointer = record->factsAt(address)}).has_value();
      // An IPC handle may have been opened twice, and a graph's free happens when it runs.
      if (!faulty && (captured || family == Family::Ipc)) {
        state->redZones.refund(record->bytes, record->redZoneBytes);
        map.forget(address, 1);
      } else if (!faulty) {
        state->release(*record, site);
      }
    }
  }
  if (family == Family::Stream || family == Family::Event)
    session().anyHandleReleased = true;
  const bool explained = faulty && explainRelease(call, address, family);
  if (before && before->quarantined)
    return CUDA_ERROR_INVALID_VALUE;
  if (before && !faulty && holdBack(call, *before))
    return CUDA_SUCCESS;

  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    return status;
  if (before && !faulty) {
    const LockedState state;
    if (Allocation *record = state->mapOf(family).find(address);
        record && record->serial == before->serial) {
      *record = *before;
      record->redZoneBytes = record->paddingBytes = 0;
      record->guarded = false;
    }
  }
  if (!explained && status == CUDA_ERROR_INVALID_VALUE && !call.isLibrary())
    explainRelease(call, address, family);
  return status;
}

Status onRegister(Call &call) {
  const Status status = call.forward();
  if (isRefusal(status))
    explainRegistration(call, Registration::Action::Register);
  if (status != CUDA_SUCCESS)
    return status;
  Allocation allocation = madeBy(call, Kind::Registered);
  allocation.base = call.arguments().get(Role::Pointer);
  allocation.bytes = call.arguments().get(Role::Width);
  allocation.space = Space::Pinned;
  track(allocation);
  return status;
}

Status onRegistered(Call &call) {
  const bool unregisters = call.target.api->effect == Effect::Unregister;
  if (unregisters)
    orderAllDone();
  const Status status = call.forward();
  if (isRefusal(status))
    explainRegistration(call,
                        unregisters ? Registration::Action::Unregister : Registration::Action::Map);
  else if (status == CUDA_SUCCESS && unregisters)
    LockedState()->memory.forget(call.arguments().get(Role::Pointer), 1);
  return status;
}

Status onGetGlobal(Call &call) {
  // cudart does not ask for the size.
  size_t unasked = 0;
  if (call.words[0] != 0 && call.words[1] == 0)
    call.words[1] = addressOf(&unasked);
  const Status status = call.forward();
  if (status != CUDA_SUCCESS || call.words[0] == 0)
    return status;
  const Address base = *call.pointer<Address>(0);
  if (const std::optional<Allocation> known = allocationAt(base);
      known && known->kind == Kind::Symbol)
    return status;
  const Space space = spaceOf(base, Space::Unknown);
  if (space == Space::Unknown || call.target.name == "cuLibraryGetManaged") {
    LockedState()->memory.forget(base, *call.pointer<size_t>(1));
    return status;
  }
  track({.base = base,
         .bytes = *call.pointer<size_t>(1),
         .space = space,
         .family = Family::None,
         .kind = Kind::Symbol,
         .context = currentContextHandle()});
  LockedState()->symbols.emplace(call.words[2], base);
  return status;
}

Status onSetPointerAttribute(Call &call) {
  const Status status = onUnseenWork(call);
  if (status != CUDA_SUCCESS || static_cast<int>(call.words[1]) != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS)
    return status;
  const bool blocks = *call.pointer<const uint8_t>(0) != 0;
  const LockedState state;
  if (Allocation *record = state->memory.find(call.words[2]))
    record->blocksHost = blocks;
  return status;
}

void checkHandles(Call &call) {
  if (!call.target.api || !session().anyHandleReleased.load(std::memory_order_relaxed))
    return;
  const auto &roles = call.target.api->roles;
  for (size_t index = 0; index < roles.size(); ++index) {
    const Word handle = call.words[index];
    if ((roles[index] != Role::Stream && roles[index] != Role::Event) || handle < kNullPageBytes)
      continue;
    if (!isReleased(handle))
      continue;
    Inspector inspector;
    const Family family = roles[index] == Role::Stream ? Family::Stream : Family::Event;
    if (!call.isLibrary())
      call.report(judge(
          Transfer{.call = call.name(), .source = {{inspector.describeHandle(handle, family)}}}));
  }
}

} // namespace cuvet::runtime
