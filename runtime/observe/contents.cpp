#include "runtime/observe/contents.h"

#include "checks/source_rules.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"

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

/// Kernels read padding and ignore it. So what is unwritten must be most of the buffer, and either
/// long or what a count of elements leaves where bytes were meant.
bool isMostlyBlank(const Allocation &allocation) {
  constexpr uint64_t kLongestPadding = 4096;
  const Allocation::Written &written = allocation.written.value();
  const uint64_t bytes = written.end - std::min(written.begin, written.end);
  return bytes == 0 || (bytes <= allocation.bytes / 2 &&
                        (allocation.bytes - bytes > kLongestPadding ||
                         (written.begin == 0 && bytes * sizeof(float) == allocation.bytes) ||
                         (written.begin == 0 && bytes * sizeof(double) == allocation.bytes)));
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

void checkContents(Call &call, const LaunchRecord &launch, const ptx::Footprint *footprint) {
  if (isOff())
    return;
  std::map<size_t, Allocation> blank;
  {
    const LockedState state;
    state->unseenWork += !footprint || footprint->writesElsewhere;
    if (!footprint)
      return;
    // Another thread may write what this one reads, so writes go first.
    for (const bool writes : {true, false})
      forEachWord(launch.arguments, [&](size_t offset, Word pointer) {
        const auto use = footprint->arguments.find(offset);
        if (use == footprint->arguments.end() || use->second.overwritten != writes)
          return;
        const Allocation *any = state->memory.find(pointer);
        // A pointer that is not a buffer's own may have been moved out of another.
        state->unseenWork +=
            (writes || use->second.accumulated) && pointer != 0 && (!any || any->base != pointer);
        Allocation *allocation = followed(*state, pointer);
        if (allocation && !writes && isMostlyBlank(*allocation))
          blank.emplace(offset, *allocation);
        if (allocation)
          allocation->written.reset();
      });
  }
  if (blank.empty() || call.isLibrary())
    return;
  const Context context = currentContext();
  for (const ptx::Access &access : certainAccesses(launch, context)) {
    const auto buffer =
        blank.find(access.origin ? access.origin->argumentOffset.value_or(SIZE_MAX) : SIZE_MAX);
    if (!access.origin || access.partial || buffer == blank.end())
      continue;
    const Allocation &allocation = buffer->second;
    const Address begin = access.address.value_or(allocation.base);
    if (!allocation.contains(begin) ||
        !isOutside(allocation, begin, begin + (access.address ? access.bytes : allocation.bytes)))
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

} // namespace cuvet::runtime
