#include "runtime/observe/guards.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/own.h"
#include "runtime/observe/recordings.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"
#include "runtime/observe/zone_reads.h"

namespace cuvet::runtime {
namespace {

uint32_t grantRedZone(Call &call, const Allocation &allocation) {
  if (call.target.name != "cuMemAlloc" || allocation.context == 0 || session().options.noGuards ||
      session().captures != 0)
    return 0;
  // A framework carves its allocations up, so a zone at the end of one would catch next to nothing.
  const bool known = LockedState()->redZones.knows(allocation.origin);
  if (!known && call.isLibrary())
    LockedState()->redZones.exempt(allocation.origin);
  return LockedState()->redZones.grant(allocation.bytes, allocation.origin);
}

void dropRedZone(Allocation &allocation) {
  LockedState()->redZones.refund(allocation.bytes, allocation.redZoneBytes);
  allocation.redZoneBytes = 0;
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

bool drainQuarantine() {
  if (session().captures != 0)
    return false;
  const std::vector<Address> blocks = LockedState()->quarantine.drain();
  const bool hadMaps = releaseMaps();
  return giveBack(blocks) || hadMaps;
}

Status forwardWithRoom(Call &call) {
  const Status status = call.forward();
  return status == CUDA_ERROR_OUT_OF_MEMORY && drainQuarantine() ? call.forward() : status;
}

/// Takes the red zone off a size that the driver gives for the allocation at `address`.
void hideRedZone(Address address, void *size) {
  if (const std::optional<Allocation> record = allocationAt(address);
      size && record && record->redZoneBytes != 0)
    *static_cast<size_t *>(size) = record->bytes;
}

} // namespace

Status forwardGuarded(Call &call, Allocation &allocation) {
  allocation.redZoneBytes = grantRedZone(call, allocation);
  if (allocation.redZoneBytes == 0)
    return forwardWithRoom(call);
  Word &bytes = call.words[call.target.api->find(Role::Width).value_or(0)];
  bytes += allocation.redZoneBytes;
  const Status status = call.forward();
  bytes = allocation.bytes;
  if (status == CUDA_SUCCESS)
    return status;
  dropRedZone(allocation);
  return status == CUDA_ERROR_OUT_OF_MEMORY ? forwardWithRoom(call) : status;
}

void armRedZone(Allocation &allocation) {
  if (allocation.redZoneBytes == 0)
    return;
  checkAtExit();
  // Not waited for: a late fill can hide a stray write, but cannot look like one.
  CUstream stream = ownStream(allocation.context);
  if (!stream || DRIVER(cuMemsetD8Async)(allocation.base + allocation.bytes, ptx::kZonePattern,
                                         allocation.redZoneBytes, stream) != CUDA_SUCCESS)
    dropRedZone(allocation);
}

bool holdBack(Call &call, const Allocation &allocation) {
  if (allocation.redZoneBytes == 0 || call.target.api->has(Role::Stream) ||
      session().captures != 0 || currentContextHandle() != allocation.context)
    return false;
  const uint64_t launches = LockedState()->launches.count();
  if (DRIVER(cuCtxSynchronize)() != CUDA_SUCCESS)
    return false;
  checkRedZone(allocation);
  std::vector<Address> evicted;
  {
    const LockedState state;
    state->launches.finish(allocation.context, std::nullopt, launches);
    Allocation *record = state->memory.find(allocation.base);
    if (!record)
      return false;
    record->quarantined = true;
    ++state->guardChanges;
    evicted = state->quarantine.hold(allocation.base, allocation.bytes + allocation.redZoneBytes);
  }
  giveBack(evicted);
  return true;
}

Status onNeedsMemory(Call &call) {
  if (call.target.name == "cuMemGetInfo")
    drainQuarantine();
  return forwardWithRoom(call);
}

Status onGetAddressRange(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    hideRedZone(call.words[2], call.pointer<void>(1));
  return status;
}

Status onGetPointerAttribute(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS && static_cast<int>(call.words[1]) == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
    hideRedZone(call.words[2], call.pointer<void>(0));
  return status;
}

Status onGetPointerAttributes(Call &call) {
  const Status status = call.forward();
  for (uint32_t index = 0; status == CUDA_SUCCESS && index < static_cast<uint32_t>(call.words[0]);
       ++index)
    if (call.pointer<CUpointer_attribute>(1)[index] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      hideRedZone(call.words[3], call.pointer<void *>(2)[index]);
  return status;
}

} // namespace cuvet::runtime
