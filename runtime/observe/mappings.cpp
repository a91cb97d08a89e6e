#include "runtime/observe/mappings.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/memory.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"

namespace cuvet::runtime {
namespace {

using Kind = Allocation::Kind;

/// Addresses for memory that the call has not itself allocated.
void trackView(Call &call, Kind kind, Address base, uint64_t bytes, Family family) {
  Allocation allocation = madeBy(call, kind);
  allocation.base = base;
  allocation.bytes = bytes;
  allocation.space = probe(base);
  allocation.family = family;
  // A mapping outlives its context.
  if (kind == Kind::Mapped)
    allocation.context = 0;
  track(allocation);
}

/// The graphics API waits for the stream, and may then tell anything that the work is done.
Status endResources(Call &call, std::span<const Handle> resources) {
  const SiteId site = call.site();
  const Status status = onOtherWork(call);
  const LockedState state;
  for (const Handle resource : resources.first(status == CUDA_SUCCESS ? resources.size() : 0))
    if (const auto mapped = state->resources.extract(resource))
      if (Allocation *record = state->memory.find(mapped.mapped());
          record && record->kind == Kind::Imported && record->life == Life::Live)
        state->release(*record, site);
  return status;
}

} // namespace

Status onReserve(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    LockedState()->memory.forget(*call.pointer<Address>(0), call.words[1]);
  return status;
}

Status onMap(Call &call) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS)
    trackView(call, Kind::Mapped, call.words[0], call.words[1], Family::Unknown);
  return status;
}

Status onUnmap(Call &call) {
  const SiteId site = call.site();
  const Status status = call.forward();
  const Address end = call.words[0] + call.words[1];
  const LockedState state;
  // The reservation keeps the addresses from other threads.
  for (Address next = call.words[0]; status == CUDA_SUCCESS && next < end;) {
    Allocation *record = state->memory.findOverlap(next, end - next);
    if (!record)
      break;
    next = record->base + record->bytes;
    if (record->life == Life::Live)
      state->release(*record, site);
  }
  return status;
}

Status onImport(Call &call) {
  const Status status = call.forward();
  CUdeviceptr base = 0;
  size_t bytes = 0;
  // Not cuMemGetAddressRange, which needs a context, as an import from a pool does not.
  std::array attributes{CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void *, 2> values{&base, &bytes};
  if (status != CUDA_SUCCESS || call.words[0] == 0 ||
      DRIVER(cuPointerGetAttributes)(attributes.size(), attributes.data(), values.data(),
                                     *call.pointer<Address>(0)) != CUDA_SUCCESS)
    return status;
  // Imports may share addresses, and then neither has bounds or a life of its own.
  const std::optional<Allocation> other = allocationAt(base);
  if (base == *call.pointer<Address>(0) && (!other || other->life == Life::Freed))
    trackView(call, Kind::Imported, base, bytes, Family::Device);
  else
    LockedState()->memory.forget(base, bytes);
  return status;
}

Status onGetResourcePointer(Call &call) {
  size_t unasked = 0;
  if (call.words[1] == 0)
    call.words[1] = addressOf(&unasked);
  const Status status = call.forward();
  if (status != CUDA_SUCCESS || call.words[0] == 0)
    return status;
  const Address base = *call.pointer<Address>(0);
  trackView(call, Kind::Imported, base, *call.pointer<size_t>(1), Family::None);
  LockedState()->resources[call.words[2]] = base;
  return status;
}

Status onUnmapResources(Call &call) {
  return endResources(call, {call.pointer<const Handle>(1),
                             call.words[1] != 0 ? static_cast<uint32_t>(call.words[0]) : 0});
}

Status onUnregisterResource(Call &call) { return endResources(call, {call.words.data(), 1}); }

} // namespace cuvet::runtime
