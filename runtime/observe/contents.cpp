#include "runtime/observe/contents.h"

#include "checks/source_rules.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

bool isOff() { return session().options.settings.off.contains(Check::UninitializedRead); }

/// Null unless it is known which part of the buffer has been written.
Allocation *followed(State &state, Address address) {
  Allocation *allocation = state.memory.find(address);
  return allocation && allocation->life == Life::Live && allocation->written &&
                 allocation->written->unseenWork == state.unseenWork
             ? allocation
             : nullptr;
}

bool isOutside(const Allocation &allocation, Address begin, Address end) {
  const Allocation::Written &written = allocation.written.value();
  return end - allocation.base <= written.begin || begin - allocation.base >= written.end;
}

uint64_t writtenBytes(const Allocation &allocation) {
  const Allocation::Written &written = allocation.written.value();
  return written.end - std::min(written.begin, written.end);
}

/// Kernels compute on the unused tail of a buffer, and the program ignores the results. So an
/// unwritten value that is only stored counts if nothing was written at all, or what a count of
/// elements leaves where bytes were meant.
bool isFault(const Allocation &allocation, const ptx::Access &load) {
  const uint64_t bytes = writtenBytes(allocation);
  if (load.atomic || load.usage == ptx::Usage::Relies)
    return true;
  return load.usage == ptx::Usage::Stores &&
         (bytes == 0 || (allocation.written.value().begin == 0 && load.bytes != 1 &&
                         (bytes * sizeof(float) == allocation.bytes ||
                          bytes * sizeof(double) == allocation.bytes)));
}

/// Whether the access reads only bytes that nothing, the launch included, can have written.
bool readsBlank(const BlankArgument &buffer, const ptx::Access &access,
                std::span<const ptx::Access> earlier) {
  const Allocation &allocation = buffer.allocation;
  const Address begin = access.address.value_or(allocation.base);
  const Address end = begin + (access.address ? access.bytes : allocation.bytes);
  if (access.partial || (access.written && !access.atomic) || !allocation.contains(begin) ||
      !isOutside(allocation, begin, end))
    return false;
  return !buffer.writtenByLaunch ||
         (!access.atomic && !access.afterSynchronizing &&
          std::ranges::none_of(earlier, [&](const ptx::Access &other) {
            return other.written && (!other.address || (*other.address < end &&
                                                        begin < *other.address + other.bytes));
          }));
}

} // namespace

void checkContents(Call &call, const Movement &movement) {
  if (isOff() || movement.width == 0 || movement.rows == 0)
    return;
  const Buffer &to = movement.destination;
  {
    const LockedState state;
    if (Allocation *target = followed(*state, to.address)) {
      Allocation::Written &written = target->written.value();
      written.begin = std::min(written.begin, to.address - target->base);
      written.end = std::max(written.end, movement.endOf(to) - target->base);
    }
    if (!movement.source || to.side == Side::Array ||
        glance(*state, to.address).space == Space::Device)
      return;
    Allocation *source = followed(*state, movement.source->address);
    if (!source || !isOutside(*source, movement.source->address, movement.endOf(*movement.source)))
      return;
    // It is reported once.
    source->written.reset();
  }
  Inspector inspector;
  if (!call.isLibrary() && !isCapturing(call.stream()))
    call.report(rules::uninitializedRead({.reader = call.name(),
                                          .pointer = inspector.describe(movement.source->address),
                                          .written = false}));
}

BlankArguments noteWrites(const LaunchRecord &launch, const ptx::Footprint *footprint) {
  const LockedState state;
  state->unseenWork += !footprint || footprint->writesElsewhere;
  if (!footprint)
    return {};
  const auto forEachUse = [&](auto visit) {
    forEachWord(launch.arguments, [&](size_t offset, Word pointer) {
      if (const auto use = footprint->arguments.find(offset); use != footprint->arguments.end())
        visit(offset, pointer, use->second, state->memory.find(pointer));
    });
  };
  using Use = ptx::Footprint::Use;
  // A pointer that is not a buffer's own may have been moved out of another.
  forEachUse([&](size_t, Word pointer, const Use &use, const Allocation *allocation) {
    state->unseenWork += (use.overwritten || use.accumulated) && pointer != 0 &&
                         (!allocation || allocation->base != pointer);
  });
  BlankArguments blank;
  forEachUse([&](size_t offset, Word pointer, const Use &use, const Allocation *) {
    if (const Allocation *allocation = followed(*state, pointer);
        allocation && use.read && writtenBytes(*allocation) <= allocation->bytes / 2 && !isOff())
      blank.emplace(offset, *allocation);
  });
  forEachUse([&](size_t, Word, const Use &use, Allocation *allocation) {
    if (!allocation)
      return;
    allocation->written.reset();
    if (use.overwritten || use.accumulated)
      allocation->hostOnly.reset();
    for (auto &[offset, buffer] : blank)
      buffer.writtenByLaunch |= use.overwritten && buffer.allocation.serial == allocation->serial;
  });
  return blank;
}

void checkContents(Call &call, const LaunchRecord &launch, BlankArguments blank) {
  if (blank.empty() || call.isLibrary())
    return;
  const Context context = currentContext();
  const ptx::Entry *entry = entryOf(launch, context, false);
  if (!entry)
    return;
  for (const TracedThread &thread : traceThreads(launch, *entry)) {
    const std::span<const ptx::Access> accesses = thread.trace.accesses;
    for (size_t index = 0; index < accesses.size(); ++index) {
      const ptx::Access &access = accesses[index];
      if (!access.origin)
        continue;
      const auto buffer = blank.find(access.origin->argumentOffset.value_or(SIZE_MAX));
      if (buffer == blank.end() || !readsBlank(buffer->second, access, accesses.first(index)) ||
          !isFault(buffer->second.allocation, access))
        continue;
      blank.erase(buffer);
      Inspector inspector;
      const KernelAccess facts = accessThrough(launch, context, *access.origin, inspector);
      call.report(rules::uninitializedRead({.reader = facts.kernel,
                                            .kernel = true,
                                            .pointer = facts.pointer,
                                            .written = false,
                                            .access = siteOf(launch, context, access.source)}));
    }
  }
}

} // namespace cuvet::runtime
