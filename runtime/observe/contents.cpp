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

bool isFault(const Allocation &allocation, const ptx::Access &load) {
  return load.atomic || load.usage == ptx::Usage::Relies ||
         (load.usage == ptx::Usage::Stores && writtenBytes(allocation) == 0);
}

/// Kernels compute on the unused tail of a buffer, and the program ignores the results. So they
/// count only if the written part is what a count of elements leaves where bytes were meant.
bool hasSuspectResult(const Allocation &allocation, const ptx::Access &load) {
  const uint64_t bytes = writtenBytes(allocation);
  return load.storedAt && allocation.written.value().begin == 0 && load.bytes != 1 &&
         (bytes * sizeof(float) == allocation.bytes || bytes * sizeof(double) == allocation.bytes);
}

/// A program that uploads the bytes again has only saved and restored a buffer.
void excuseRestored(const Buffer &source) {
  if (const auto saved = LockedState()->unwrittenDownloads.extract(source.address))
    for (const auto reason : {&Tally::excusedOnSuccess, &Tally::excused})
      session().reporter.excuse(saved.mapped(), reason);
}

void reportResults(const Movement &download, const Buffer &source) {
  std::vector<UnwrittenResult> results;
  if (const LockedState state; download.rows == 1) {
    const Address begin = source.address + source.start;
    for (auto next = state->unwrittenResults.lower_bound(begin);
         next != state->unwrittenResults.end() && next->first < download.endOf(source); ++next)
      results.push_back(next->second);
    state->forgetResults(begin, download.endOf(source));
  }
  for (const UnwrittenResult &result : results)
    session().reporter.report(result.fault, result.launch, kNoSite);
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
  const Buffer &to = movement.destination;
  if (const bool onHost = glance(*LockedState(), to.address).space != Space::Device;
      movement.source)
    onHost ? reportResults(movement, *movement.source) : excuseRestored(*movement.source);
  {
    const LockedState state;
    state->forgetResults(to.address, movement.endOf(to));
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
  if (!verdict || call.isLibrary() || isCapturing(call.stream()))
    return;
  const Reporter::Id id = session().reporter.report(*verdict, call.site(), call.site(),
                                                    Reporter::Occurrence::Excusable);
  LockedState()->unwrittenDownloads[to.address] = id;
}

BlankArguments noteWrites(const LaunchRecord &launch, const ptx::Footprint *footprint) {
  const LockedState state;
  if (!footprint || footprint->writesElsewhere) {
    ++state->unseenWork;
    state->unwrittenResults.clear();
  }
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
      state->forgetResults(allocation->base, allocation->base + allocation->bytes);
    }
    for (auto &[offset, buffer] : blank)
      buffer.writtenByLaunch |= use.overwritten && buffer.allocation.serial == allocation->serial;
  });
  return blank;
}

void checkContents(Call &call, const LaunchRecord &launch, BlankArguments blank) {
  if (const bool late = !blank.empty() && mayRunLate(*LockedState()); blank.empty() || late || call.isLibrary())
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
      const bool certain = isFault(buffer->second.allocation, access);
      if (!certain && !hasSuspectResult(buffer->second.allocation, access))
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
      if (certain)
        call.report(verdict);
      else if (verdict && access.storedAt)
        LockedState()->unwrittenResults[*access.storedAt] = {*verdict, launch.site};
    }
  }
}

} // namespace cuvet::runtime
