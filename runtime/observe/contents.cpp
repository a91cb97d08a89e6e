#include "runtime/observe/contents.h"

#include "checks/source_rules.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"

namespace cuvet::runtime {
namespace {

/// Says whether the buffer was blank. It is reported once, so it is not blank after this.
bool takeBlank(State &state, Address address) {
  Allocation *allocation = state.memory.find(address);
  return allocation && allocation->life == Life::Live &&
         std::exchange(allocation->blankUntil, std::nullopt) == state.unseenWork;
}

} // namespace

void checkContents(Call &call, const Movement &movement) {
  {
    const LockedState state;
    const bool downloads = movement.destination.side != Side::Array &&
                           glance(*state, movement.destination.address).space != Space::Device;
    takeBlank(*state, movement.destination.address);
    if (!downloads || !movement.source || movement.width == 0 ||
        !takeBlank(*state, movement.source->address))
      return;
  }
  Inspector inspector;
  if (!call.isLibrary() && !isCapturing(call.stream()))
    call.report(rules::uninitializedRead({.reader = call.name(),
                                          .pointer = inspector.describe(movement.source->address),
                                          .written = false}));
}

void checkContents(Call &call, const LaunchRecord &launch, const ptx::Footprint *footprint) {
  std::set<size_t> blank;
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
        const Allocation *allocation = state->memory.find(pointer);
        // A pointer that is not a buffer's own may have been moved out of another.
        state->unseenWork += (writes || use->second.accumulated) && pointer != 0 &&
                             (!allocation || allocation->base != pointer);
        if (takeBlank(*state, pointer) && !writes)
          blank.insert(offset);
      });
  }
  if (blank.empty() || call.isLibrary())
    return;
  const Context context = currentContext();
  for (const ptx::Access &access : certainAccesses(launch, context))
    if (access.origin && blank.erase(access.origin->argumentOffset.value_or(SIZE_MAX)) != 0) {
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
