#include "runtime/observe/inspector.h"

#include "checks/wording.h"
#include "runtime/host/heap.h"
#include "runtime/host/names.h"
#include "runtime/host/symbolizer.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace cuvet::runtime {
namespace {

/// How far outside an allocation an address is still taken to have come from it.
constexpr uint64_t kReach = 4096;

std::optional<Allocation> allocationNear(Address address) {
  const LockedState state;
  const Allocation *allocation = state->memory.findNear(address, kReach);
  return allocation ? std::optional(*allocation) : std::nullopt;
}

/// What is left of a device address after 32 bits, signed or not.
std::optional<Pointer> asTruncated(Address address) {
  const auto low = static_cast<uint32_t>(address);
  if (address != low && address != static_cast<Address>(static_cast<int32_t>(low)))
    return std::nullopt;
  const LockedState state;
  const Allocation *allocation = state->memory.findByLowHalf(low);
  if (!allocation)
    return std::nullopt;
  return Pointer{.family = allocation->family,
                 .allocator = allocation->allocator,
                 .origin = allocation->origin,
                 .truncated = kNoSite};
}

} // namespace

Pointer glance(State &state, Address address) {
  if (address < kNullPageBytes)
    return {.space = Space::Null};
  if (const Allocation *allocation = state.memory.find(address))
    return allocation->factsAt(address);
  // The driver takes a red zone for part of its allocation, and would not object.
  const Allocation *near = state.memory.findNear(address, kReach);
  return near && address - near->base < near->bytes + near->extraBytes() ? near->factsAt(address)
                                                                         : Pointer();
}

std::optional<Pointer> heapBlock(Address address) {
  const std::optional<uint64_t> bytes = heapBlockAt(address);
  return bytes ? std::optional(Pointer{.space = Space::Heap, .extent = bytes, .offset = 0})
               : std::nullopt;
}

std::string hex(Address address) {
  std::array<char, 16> digits{};
  return cat("0x", std::string_view(digits.begin(),
                                    std::to_chars(digits.begin(), digits.end(), address, 16).ptr));
}

Needs needsOf(const Context &context) {
  return context.pageableAccess ? Needs::AnyMemory : Needs::CudaMemory;
}

const MemoryMap &Inspector::mappings() {
  if (!map)
    map.emplace();
  return *map;
}

const Mapping *Inspector::hostMapping(Address address) {
  const Mapping *mapping = mappings().find(address);
  return mapping && mapping->readable && !mapping->name.starts_with("/dev/nvidia") ? mapping
                                                                                   : nullptr;
}

Pointer Inspector::describe(Address address, Needs needs) {
  Pointer pointer = locate(address, needs);
  if (pointer.name.empty())
    pointer.name = keep(hex(address));
  return pointer;
}

Pointer Inspector::describeHandle(Handle handle, Family family) {
  const LockedState state;
  const Allocation *record = state->handles.find(handle);
  Pointer pointer = record && record->family == family ? record->factsAt(handle) : Pointer();
  pointer.name = keep(hex(handle));
  return pointer;
}

Pointer Inspector::describeSymbol(Address address) {
  Pointer pointer = describe(address);
  if (pointer.space != Space::Static || !pointer.extent)
    return {.name = pointer.name};
  pointer.space = Space::Symbol;
  pointer.place = {};
  pointer.held.reset();
  return pointer;
}

/// A record can be stale: its addresses may have gone since to something that is not tracked.
std::optional<Pointer> Inspector::fromRecord(Address address, Needs needs) {
  std::optional<Allocation> allocation = allocationAt(address);
  if (!allocation)
    return std::nullopt;
  if (launch && allocation->life == Life::Freed && allocation->launchesBeforeRelease > *launch) {
    allocation->life = Life::Live;
    return allocation->factsAt(address);
  }

  const Mapping *mapping = hostMapping(address);
  const bool freed = allocation->life == Life::Freed && !allocation->quarantined;
  // The driver keeps freed pinned memory mapped, for the next allocation.
  const bool driversOwn =
      mapping && allocation->space == Space::Pinned && mapping->name == "/dev/zero";
  const bool meant = freed && needs == Needs::CudaMemory && address == allocation->base;
  const bool nowHost =
      mapping && !driversOwn && !meant && (freed || allocation->space == Space::Device);
  // A pool's address stays valid until the stream reaches the free.
  const bool nowCuda =
      freed && allocation->kind != Allocation::Kind::Pooled && probe(address) != Space::Unknown;
  if (!nowHost && !nowCuda)
    return allocation->factsAt(address);
  const LockedState state;
  if (const Allocation *now = state->memory.find(address); now && now->serial == allocation->serial)
    state->memory.forget(address, 1);
  return std::nullopt;
}

Pointer Inspector::locate(Address address, Needs needs) {
  if (const std::optional<Pointer> pointer = fromRecord(address, needs))
    return *pointer;
  if (const Pointer pointer = glance(*LockedState(), address); pointer.space != Space::Unknown)
    return pointer;
  if (const Space space = probe(address); space != Space::Unknown)
    return {.space = space};
  if (const Mapping *mapping = hostMapping(address))
    return onHost(address, *mapping);
  if (const std::optional<Allocation> near = allocationNear(address))
    return near->factsAt(address);
  if (const std::optional<Pointer> pointer = asTruncated(address))
    return *pointer;
  // The driver reserves the addresses of all device memory in the host's map too.
  if (!mappings().find(address))
    return {.place = "an address that nothing allocated", .space = Space::Unset};
  return {};
}

Pointer Inspector::onHost(Address address, const Mapping &mapping) {
  Pointer pointer = heapBlock(address).value_or(Pointer{.space = Space::Heap});
  const std::optional<uint64_t> frame = launch ? std::nullopt : frameHolding(address);
  if (frame || mapping.name == "[stack]") {
    const std::vector<Frame> owner = symbolize(std::array{frame.value_or(0)});
    const std::string_view function = splitSignature(owner.back().function).name;
    pointer = {.place =
                   function.empty() ? "the host's stack" : keep(cat("the stack of ", function)),
               .space = Space::Stack,
               .family = Family::None};
  } else if (const std::optional<LoadedFile> file = loadedFileAt(address)) {
    describeStatic(address, *file, pointer);
  }

  if (Address held = 0; address % sizeof held == 0) {
    std::memcpy(&held, at<void>(address), sizeof held);
    if (const std::optional<Allocation> target = allocationAt(held);
        target && target->life == Life::Live)
      pointer.held = {.space = target->space, .origin = target->origin};
  }
  return pointer;
}

void Inspector::describeStatic(Address address, const LoadedFile &file, Pointer &pointer) {
  pointer = {.space = Space::Static, .family = Family::None};
  if (const std::optional<Variable> variable = variableAt(address)) {
    const std::string name = demangle(variable->symbol);
    pointer.name = keep(cat("'", name, "'"));
    pointer.offset = address - variable->base;
    pointer.extent = variable->bytes;
    return;
  }
  constexpr uint64_t kLongest = 80;
  const size_t length =
      strnlen(at<char>(address), std::min(kLongest, mappings().readableFrom(address)));
  const std::string_view text(at<char>(address), length);
  if (!file.writable && length != 0 && length < kLongest &&
      std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
    pointer.space = Space::Literal;
    pointer.name = keep(cat("\"", text, "\""));
  }
}

} // namespace cuvet::runtime
