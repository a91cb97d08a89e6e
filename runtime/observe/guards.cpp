#include "runtime/observe/guards.h"

#include "runtime/observe/conflicts.h"
#include "runtime/observe/contexts.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/own.h"
#include "runtime/observe/recordings.h"
#include "runtime/observe/session.h"
#include "runtime/observe/shadow.h"
#include "runtime/observe/zone_reads.h"

namespace cuvet::runtime {
namespace {

void grantRedZone(Call &call, Allocation &allocation) {
  // A framework carves its allocations up, so a zone at the end of one would catch next to nothing.
  const bool known = LockedState()->redZones.knows(allocation.origin);
  if (!known && call.isLibrary())
    LockedState()->redZones.exempt(allocation.origin);
  const std::optional<uint32_t> zone =
      LockedState()->redZones.grant(allocation.bytes, allocation.origin);
  allocation.guarded = zone.has_value();
  allocation.redZoneBytes = zone.value_or(0);
}

/// The driver packs small blocks, so each starts a page only if all before it fill theirs.
void grantPadding(Allocation &allocation) {
  constexpr uint64_t kMostPadding = uint64_t{16} << 20;
  const LockedState state;
  if (state->paddingBytes < kMostPadding && allocation.bytes >> 62 == 0)
    allocation.paddingBytes = (0 - allocation.bytes) % kPageBytes;
  state->paddingBytes += allocation.paddingBytes;
}

void dropGuards(Allocation &allocation) {
  const LockedState state;
  state->redZones.refund(allocation.bytes, std::exchange(allocation.redZoneBytes, 0));
  state->paddingBytes -= std::exchange(allocation.paddingBytes, 0);
  allocation.guarded = false;
}

/// Says whether the driver got anything back.
bool giveBack(const std::vector<Address> &blocks) {
  for (const Address base : blocks) {
    {
      // A reset may have freed it already.
      const LockedState state;
      Allocation *record = state->memory.find(base);
      if (!record || record->base != base || !std::exchange(record->quarantined, false))
        continue;
      ++state->guardChanges;
    }
    DRIVER(cuMemFree)(base);
  }
  return !blocks.empty();
}

/// Otherwise the driver would have given the chunk back, had the block not been held.
bool sharesChunkWithLive(State &state, Address address, Address except) {
  const Address end = roundUp(address + 1, kChunkBytes);
  for (Address next = end - kChunkBytes; next < end;) {
    const Allocation *record = state.memory.findOverlap(next, end - next);
    if (!record || (record->life == Life::Live && record->base != except))
      return record != nullptr;
    next = record->base + record->bytes;
  }
  return false;
}

/// Asks about no memory in place of an address that only a guard keeps allocated.
Status forwardQuery(Call &call, Word &address) {
  const Address asked = address;
  {
    const LockedState state;
    const Allocation *record = state->memory.find(asked);
    const Allocation *before = record ? nullptr : state->memory.findNear(asked, kPageBytes);
    if (record ? record->quarantined
               : before && asked - before->base - before->bytes < before->extraBytes())
      address = kPageBytes;
  }
  const Status status = call.forward();
  address = asked;
  return status;
}

/// Takes the red zone off a size that the driver gives for the allocation at `address`.
void hideRedZone(Address address, void *size) {
  if (const std::optional<Allocation> record = allocationAt(address);
      size && record && record->extraBytes() != 0)
    *static_cast<size_t *>(size) = record->bytes;
}

} // namespace

Status forwardGuarded(Call &call, Allocation &allocation) {
  if (allocation.context == 0 || session().options.noGuards || session().captures != 0)
    return call.forward();
  if (call.target.name == "cuMemAlloc")
    grantRedZone(call, allocation);
  else if (allocation.isOnHost() && session().options.deep)
    grantPadding(allocation);
  if (allocation.extraBytes() == 0)
    return call.forward();
  Word &bytes = call.words[call.target.api->find(Role::Width).value_or(0)];
  bytes += allocation.extraBytes();
  const Status status = call.forward();
  bytes = allocation.bytes;
  if (status == CUDA_SUCCESS)
    return status;
  dropGuards(allocation);
  return status == CUDA_ERROR_OUT_OF_MEMORY ? call.forward() : status;
}

void armRedZone(Allocation &allocation) {
  if (allocation.redZoneBytes == 0)
    return;
  checkAtExit();
  // Not waited for: a late fill can hide a stray write, but cannot look like one.
  CUstream stream = ownStream(allocation.context);
  if (!stream || DRIVER(cuMemsetD8Async)(allocation.base + allocation.bytes, ptx::kZonePattern,
                                         allocation.redZoneBytes, stream) != CUDA_SUCCESS)
    dropGuards(allocation);
}

void inheritContents(const Allocation &allocation) {
  if (!allocation.guarded)
    return;
  std::optional<Quarantine::Block> block;
  {
    const LockedState state;
    block = state->quarantines[allocation.context].reuse(allocation.bytes);
    if (!block || !sharesChunkWithLive(*state, block->base, allocation.base))
      return;
  }
  // The copy may have to wait for room on the device.
  if (!mayWaitForDevice(allocation.context, false))
    return;
  const BesideCaptures beside;
  if (CUstream stream = ownStream(allocation.context);
      stream && DRIVER(cuMemcpyDtoDAsync)(allocation.base, block->base, allocation.bytes, stream) ==
                    CUDA_SUCCESS)
    DRIVER(cuStreamSynchronize)(stream);
}

bool holdBack(Call &call, const Allocation &allocation) {
  if (!allocation.guarded || call.target.api->has(Role::Stream) || session().captures != 0 ||
      currentContextHandle() != allocation.context)
    return false;
  const uint64_t launches = LockedState()->launches.count();
  if (const InContext inContext(allocation.context); DRIVER(cuCtxSynchronize)() != CUDA_SUCCESS)
    return false;
  checkRedZone(allocation);
  std::vector<Address> evicted;
  {
    const LockedState state;
    state->launches.finish(allocation.context, std::nullopt, launches);
    Allocation *record = state->memory.find(allocation.base);
    if (!record || (state->redZones.slackOnly && sharesChunk(allocation.bytes)))
      return false;
    record->quarantined = true;
    ++state->guardChanges;
    evicted = state->quarantines[allocation.context].hold(
        allocation.base, allocation.bytes + allocation.redZoneBytes);
  }
  giveBack(evicted);
  return true;
}

bool giveWay(bool patient) {
  std::vector<std::pair<Handle, bool>> holders;
  {
    const LockedState state;
    state->redZones.slackOnly = true;
    for (const auto &[handle, context] : state->contexts)
      if (const bool hasMaps = session().options.deep && state->deep[handle].arena != 0;
          session().captures == 0 && (hasMaps || !state->quarantines[handle].empty()))
        holders.emplace_back(handle, hasMaps);
  }
  bool any = false;
  for (const auto &[context, hasMaps] : holders) {
    const InContext inContext(context);
    const BesideCaptures beside;
    if (!inContext || !mayWaitForDevice(context, patient))
      continue;
    if (hasMaps && DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS) {
      orderContextDone(context);
      settleSuspicions();
      any |= releaseMaps();
    }
    const std::vector<Address> blocks = LockedState()->quarantines[context].drain();
    any |= giveBack(blocks);
  }
  return any;
}

Status onGetFreeMemory(Call &call) {
  giveWay(false);
  // What --deep keeps for good is taken first, so that the answers do not change when it needs
  // that.
  if (const Handle context = currentContextHandle(); session().options.deep && context != 0 &&
                                                     session().captures == 0 &&
                                                     mayWaitForDevice(context, false)) {
    const BesideCaptures beside;
    openShadow(context);
    loadZoneReader(context);
  }
  return call.forward();
}

// The driver takes only the whole of an allocation.
Status onAttachMemory(Call &call) {
  if (const std::optional<Allocation> record = allocationAt(call.words[1]);
      record && record->bytes == call.words[2])
    call.words[2] += record->paddingBytes;
  return onStep<0>(call);
}

Status onGetAddressRange(Call &call) {
  const Status status = forwardQuery(call, call.words[2]);
  if (status == CUDA_SUCCESS)
    hideRedZone(call.words[2], call.pointer<void>(1));
  return status;
}

Status onGetPointerAttribute(Call &call) {
  const Status status = forwardQuery(call, call.words[2]);
  if (status == CUDA_SUCCESS && static_cast<int>(call.words[1]) == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
    hideRedZone(call.words[2], call.pointer<void>(0));
  return status;
}

Status onGetPointerAttributes(Call &call) {
  const Status status = forwardQuery(call, call.words[3]);
  for (uint32_t index = 0; status == CUDA_SUCCESS && index < static_cast<uint32_t>(call.words[0]);
       ++index)
    if (call.pointer<CUpointer_attribute>(1)[index] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      hideRedZone(call.words[3], call.pointer<void *>(2)[index]);
  return status;
}

} // namespace cuvet::runtime
