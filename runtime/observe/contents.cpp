#include "runtime/observe/contents.h"

#include "checks/source_rules.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/mailbox.h"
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

enum class Evidence : uint8_t {
  None,
  /// The values reach results that the program may ignore, as it does those of a batch's unused
  /// tail. They count if it then fails.
  IfFails,
  UnlessWrittenLater, ///< It may be a warm-up, if the buffer is written before the next round.
  Certain,
};

Evidence evidenceOf(const BlankArgument &buffer, const ptx::Access &load) {
  const Allocation &allocation = buffer.allocation;
  const uint64_t bytes = writtenBytes(allocation);
  if (load.atomic || load.usage == ptx::Usage::Relies)
    return Evidence::Certain;
  if (load.usage == ptx::Usage::None)
    return Evidence::None;
  if (bytes == 0)
    return buffer.writtenByLaunch ? Evidence::Certain : Evidence::UnlessWrittenLater;
  // What a count of elements leaves where bytes were meant.
  return allocation.written.value().begin == 0 && load.bytes != 1 &&
                 (bytes * sizeof(float) == allocation.bytes ||
                  bytes * sizeof(double) == allocation.bytes)
             ? Evidence::IfFails
             : Evidence::None;
}

void report(Call &call, const Fault &fault, Address buffer, Evidence evidence) {
  Reporter &reporter = session().reporter;
  if (evidence == Evidence::IfFails)
    return reporter.reportIfFails(fault, call.site(), call.site());
  const Reporter::Id id = reporter.report(
      fault, call.site(), call.site(),
      evidence == Evidence::Certain ? Reporter::Occurrence::New : Reporter::Occurrence::Excusable);
  if (const LockedState state; evidence == Evidence::UnlessWrittenLater)
    if (Allocation *record = state->memory.find(buffer))
      record->earlyRead = id;
}

void noteWritten(Allocation &allocation) {
  if (const std::optional<uint32_t> id = std::exchange(allocation.earlyRead, std::nullopt))
    session().reporter.excuse(*id, &Tally::excusedOnSuccess);
}

/// Work that waits for the host may find its buffers written by then.
bool mayRunLate(State &state) {
  return state.launches.anyMayWait() || state.history.hasCallbacks || session().orderHidden;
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
  // A kernel may have told of a store that went to another buffer.
  readMailboxes();
  const Buffer &to = movement.destination;
  {
    const LockedState state;
    if (Allocation *target = state->memory.find(to.address))
      noteWritten(*target);
    if (Allocation *target = followed(*state, to.address)) {
      Allocation::Written &written = target->written.value();
      written.begin = std::min(written.begin, to.address - target->base);
      written.end = std::max(written.end, movement.endOf(to) - target->base);
    }
    if (!movement.source || to.side == Side::Array || mayRunLate(*state) ||
        glance(*state, to.address).space == Space::Device)
      return;
    Allocation *source = followed(*state, movement.source->address);
    if (!source || !isOutside(*source, movement.source->address, movement.endOf(*movement.source)))
      return;
    // It is reported once.
    source->written.reset();
  }
  Inspector inspector;
  const Verdict verdict =
      rules::uninitializedRead({.reader = call.name(),
                                .pointer = inspector.describe(movement.source->address),
                                .written = false});
  // The host may never look at what it has downloaded.
  if (verdict && !call.isLibrary() && !isCapturing(call.stream()))
    report(call, *verdict, movement.source->address, Evidence::IfFails);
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
        allocation && use.read && writtenBytes(*allocation) <= allocation->bytes / 2 && !isOff() &&
        !mayRunLate(*state))
      blank.emplace(offset, *allocation);
  });
  forEachUse([&](size_t, Word, const Use &use, Allocation *allocation) {
    if (!allocation)
      return;
    allocation->written.reset();
    if (use.overwritten || use.accumulated) {
      allocation->hostOnly.reset();
      noteWritten(*allocation);
    }
    for (auto &[offset, buffer] : blank)
      buffer.writtenByLaunch |= use.overwritten && buffer.allocation.serial == allocation->serial;
  });
  return blank;
}

void checkContents(Call &call, const LaunchRecord &launch, BlankArguments blank) {
  if (const bool late = !blank.empty() && mayRunLate(*LockedState());
      blank.empty() || late || call.isLibrary())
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
      if (buffer == blank.end() || !readsBlank(buffer->second, access, accesses.first(index)))
        continue;
      const Evidence evidence = evidenceOf(buffer->second, access);
      if (evidence == Evidence::None)
        continue;
      blank.erase(buffer);
      Inspector inspector;
      const KernelAccess facts = accessThrough(launch, context, *access.origin, inspector);
      const Verdict verdict =
          rules::uninitializedRead({.reader = facts.kernel,
                                    .kernel = true,
                                    .pointer = facts.pointer,
                                    .written = false,
                                    .access = siteOf(launch, context, access.source)});
      if (verdict)
        report(call, *verdict, access.origin->value, evidence);
    }
  }
}

} // namespace cuvet::runtime
