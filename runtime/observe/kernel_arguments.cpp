#include "runtime/observe/kernel_arguments.h"

#include "checks/rules.h"
#include "checks/source_rules.h"
#include "checks/wording.h"
#include "runtime/observe/bounds.h"
#include "runtime/observe/contexts.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

constexpr size_t kTracedKinds = 16;
/// A launch that is given freed memory is traced even after those, but not without end.
constexpr size_t kTracedKindsWithFreed = 64;
constexpr Address kLowestDeviceAddress = Address{1} << 32;
constexpr Address kHighestAddress = Address{1} << 48;

/// What makes two launches of a kernel alike: all but their scalars and their exact addresses.
struct Kind {
  uint64_t hash = 0;
  std::optional<ptx::Origin> freed; ///< An argument that points into freed memory.
};

Kind classify(State &state, const LaunchRecord &launch) {
  Kind kind{mix(launch.site, launch.shape.sharedBytes)};
  for (size_t axis = 0; axis < launch.shape.grid.size(); ++axis)
    kind.hash = mix(mix(kind.hash, launch.shape.grid[axis]), launch.shape.block[axis]);
  forEachWord(launch.arguments, [&](size_t offset, Word word) {
    const bool address = word >= kLowestDeviceAddress && word < kHighestAddress;
    Allocation *allocation = address ? state.memory.find(word) : nullptr;
    uint64_t trait = word == 0 ? 0 : 1 + address;
    if (allocation && allocation->life == Life::Freed) {
      trait = 3;
      if (!kind.freed || isWholeParameter(*launch.kernel, offset))
        kind.freed = {.value = word, .argumentOffset = offset};
    } else if (allocation) {
      trait = mix(allocation->base + allocation->bytes - word, allocation->device + 1);
      state.memory.noteUse(*allocation);
      allocation->referenced |= launch.kernel->storedArguments.contains(offset);
      if (allocation->redZoneBytes != 0)
        allocation->lastLaunch = launch.site;
      if (allocation->redZoneBytes != 0 && allocation->lastKernel != launch.kernel)
        allocation->lastKernel = launch.kernel;
    }
    kind.hash = mix(kind.hash, trait);
  });
  return kind;
}

std::optional<int> foreignDevice(State &state, const Allocation &allocation, const Context &context,
                                 Handle stream) {
  // A library's kernel runs in its stream's context, whichever is current.
  const Allocation *owner = state.handles.find(stream);
  const int device = owner ? owner->device : context.device;
  if (allocation.device == device || allocation.space != Space::Device ||
      allocation.family != Family::Device || allocation.kind != Allocation::Kind::Plain ||
      state.peers.contains({device, allocation.device}))
    return std::nullopt;
  return allocation.device;
}

/// Where the pointer is small and the address is not, the "pointer" was only an offset.
ptx::Origin originOf(const ptx::Access &access) {
  const bool offset = access.origin && access.origin->value < kLowestDeviceAddress &&
                      access.address >= 2 * kLowestDeviceAddress;
  return access.origin && !offset ? *access.origin : ptx::Origin{access.address.value_or(0)};
}

bool isSound(State &state, const ptx::Access &access, const LaunchRecord &launch,
             const Context &context) {
  const Address address = access.address.value_or(originOf(access).value);
  const Allocation *allocation = state.memory.find(address);
  if (!allocation || foreignDevice(state, *allocation, context, launch.stream))
    return false;
  // A pointer that is biased to before its own buffer may lie in any other.
  // And the start of one is the end of another.
  if (allocation->life == Life::Freed) {
    const Allocation *before = state.memory.find(address - 1);
    return !access.address &&
           (address != allocation->base || (before && before->life == Life::Live));
  }
  return !access.address ||
         (allocation->contains(address + access.bytes - 1) && address % access.bytes == 0);
}

/// Of a sound access: whether it has run off an argument's buffer and into another.
bool strays(const ptx::Access &access, const LaunchRecord &launch, const ptx::Entry &entry) {
  const ptx::Origin origin = originOf(access);
  if (!access.address || !origin.argumentOffset)
    return false;
  const std::optional<Allocation> own = allocationAt(origin.value);
  if (!own || own->contains(*access.address) || own->base != origin.value ||
      !own->factsAt(own->base).extent)
    return false;
  const std::optional<Allocation> target = allocationAt(*access.address);
  return target &&
         !mayBeMoved(launch, origin.value,
                     ptx::findInputs(entry, launch.kernel->parameters.value())[access.base],
                     *target, access.bytes);
}

class LaunchJudge {
public:
  LaunchJudge(const LaunchRecord &launch, const Context &context, bool faulted)
      : launch(launch), context(context), faulted(faulted),
        inspector(faulted ? std::optional(launch.number) : std::nullopt) {}

  Verdict run(const ptx::Entry &entry) {
    for (TracedThread &thread : traceThreads(launch, entry))
      if (Verdict verdict = judgeThread(thread, entry))
        return verdict;
    return std::nullopt;
  }

private:
  Verdict judgeThread(TracedThread &thread, const ptx::Entry &entry) {
    ptx::Trace &trace = thread.trace;
    for (const size_t offset : trace.storedArguments) {
      const LockedState state;
      launch.kernel->storedArguments.insert(offset);
    }
    std::erase_if(trace.accesses, [&](const ptx::Access &access) {
      const bool sound = isSound(*LockedState(), access, launch, context);
      return sound && !strays(access, launch, entry);
    });
    for (const ptx::Access &access : trace.accesses)
      if (Verdict verdict = judgeOne(access, thread))
        return verdict;
    if (trace.dynamicSharedBytes <= launch.shape.sharedBytes)
      return std::nullopt;
    return judgeSharedNeed(launch, static_cast<int64_t>(trace.dynamicSharedBytes),
                           siteOf(launch, context, trace.sharedSource));
  }

  Verdict judgeOne(const ptx::Access &access, const TracedThread &thread) {
    const ptx::Origin origin = originOf(access);
    const Address address = access.address.value_or(origin.value);
    // Memory that only the driver knows, or that a neighbouring mapping continues, is sound too.
    // But an import is a part of something larger.
    const std::optional<Allocation> own = allocationAt(origin.value);
    const bool imported =
        own && own->kind == Allocation::Kind::Imported && own->base == origin.value;
    if (const Pointer target = glance(*LockedState(), address); !imported && !target.extent &&
                                                                target.life != Life::Freed &&
                                                                probe(address) != Space::Unknown)
      return std::nullopt;
    KernelAccess facts = accessThrough(launch, context, origin, inspector);
    if (!faulted && (facts.pointer.space == Space::Unset ||
                     (context.pageableAccess && isPageable(facts.pointer.space))))
      return std::nullopt;
    facts.access = siteOf(launch, context, access.source);
    facts.written = access.written;
    facts.width = access.bytes;
    facts.thread = inspector.keep(spellThread(launch.shape, thread.block, thread.thread));
    if (access.address)
      facts.start = *access.address - origin.value;
    return judgeAccess(facts, origin.value);
  }

  const LaunchRecord &launch;
  const Context &context;
  bool faulted;
  Inspector inspector;
};

/// Without PTX, freed memory as a whole argument is likely to be followed, but not certain.
Verdict suspectFreed(const LaunchRecord &launch, const Context &context,
                     const ptx::Origin &origin) {
  if (!isWholeParameter(*launch.kernel, origin.argumentOffset.value_or(0)))
    return std::nullopt;
  Inspector inspector;
  const KernelAccess facts = accessThrough(launch, context, origin, inspector);
  Verdict verdict =
      facts.pointer.life == Life::Freed && facts.pointer.offset == 0 ? judge(facts) : std::nullopt;
  if (verdict) {
    verdict->severity = Severity::Warning;
    verdict->note(launch.site, "the kernel has no PTX to show that it follows the pointer");
  }
  return verdict;
}

/// What is left to do about a launch once the state's lock is released.
struct Task {
  Kind kind;
  bool trace = false;
  std::optional<Reporter::Id> repeats;
};

Task plan(const LockedState &state, const LaunchRecord &launch) {
  Kernel &kernel = *launch.kernel;
  Task task{classify(*state, launch)};
  if (!kernel.hasPtx && !task.kind.freed)
    return task;
  if (const auto known = kernel.traced.find(task.kind.hash); known != kernel.traced.end())
    task.repeats = known->second;
  else
    task.trace = kernel.traced.size() < (task.kind.freed ? kTracedKindsWithFreed : kTracedKinds);
  return task;
}

/// Says whether the launch has a finding.
bool carryOut(Caller &caller, const LaunchRecord &launch, const Task &task) {
  std::optional<Reporter::Id> finding = task.repeats;
  if (finding)
    session().reporter.repeat(*finding);
  if (task.trace) {
    checkAtExit();
    const Context context = currentContext();
    const ptx::Entry *entry = entryOf(launch, context, false);
    Verdict verdict;
    if (entry) {
      signalsOf(launch);
      verdict = LaunchJudge(launch, context, false).run(*entry);
    } else if (task.kind.freed && !caller.isLibrary()) {
      verdict = suspectFreed(launch, context, *task.kind.freed);
    }
    if (verdict)
      finding = session().reporter.report(*verdict, launch.site, launch.site);
    const LockedState state;
    launch.kernel->traced[task.kind.hash] = finding;
    if (!entry && launch.kernel->hasPtx.exchange(false) && !launch.graph)
      ++state.tally().launchesWithoutPtx;
  }
  if (finding)
    LockedState()->launches.markExplained(launch.number);
  return finding.has_value();
}

} // namespace

Launch factsOf(const LaunchShape &shape, std::string_view kernel) {
  return {.kernel = kernel,
          .grid = {shape.grid[0], shape.grid[1], shape.grid[2]},
          .block = {shape.block[0], shape.block[1], shape.block[2]},
          .sharedBytes = shape.sharedBytes};
}

Verdict judgeAlignment(const KernelAccess &access) {
  if (!access.pointer.offset || !access.start)
    return std::nullopt;
  return rules::misalignedAccess({.kernel = access.kernel,
                                  .pointer = access.pointer,
                                  .offset = *access.pointer.offset + *access.start,
                                  .alignment = access.width,
                                  .access = access.access});
}

Verdict judgeAccess(const KernelAccess &access, Address pointer) {
  Verdict verdict = judge(access);
  if (const LockedState state; verdict && verdict->check == Check::KernelOutOfBounds)
    if (Allocation *allocation = state->memory.find(pointer))
      allocation->zoneExplained = true;
  return verdict ? verdict : judgeAlignment(access);
}

Verdict judgeSharedNeed(const LaunchRecord &launch, int64_t bytes, SiteId access) {
  const std::string name = launch.kernel->shortName();
  Launch facts = factsOf(launch.shape, name);
  facts.neededSharedBytes = bytes;
  facts.sharedAccess = access;
  return judge(facts);
}

size_t parameterAt(const Kernel &kernel, size_t offset) {
  const std::vector<ptx::Parameter> &parameters = kernel.parameters.value();
  return std::ranges::upper_bound(parameters, offset, {}, &ptx::Parameter::offset) -
         parameters.begin() - 1;
}

bool isWholeParameter(const Kernel &kernel, size_t offset) {
  const ptx::Parameter &parameter = kernel.parameters.value()[parameterAt(kernel, offset)];
  return parameter.offset == offset && parameter.bytes == sizeof(Word);
}

KernelAccess accessThrough(const LaunchRecord &launch, const Context &context,
                           const ptx::Origin &origin, Inspector &inspector) {
  const Kernel &kernel = *launch.kernel;
  KernelAccess facts{.kernel = inspector.keep(kernel.shortName()),
                     .pointer = inspector.describe(origin.value, needsOf(context)),
                     .pageableAccess = context.pageableAccess};
  Pointer &pointer = facts.pointer;
  const LockedState state;
  if (const Allocation *allocation = state->memory.find(origin.value))
    facts.foreignDevice = foreignDevice(*state, *allocation, context, launch.stream);
  std::string role;
  if (const std::optional<size_t> offset = origin.argumentOffset) {
    const size_t index = parameterAt(kernel, *offset);
    role = cat("argument ", index + 1);
    if (!isWholeParameter(kernel, *offset))
      role = cat("the pointer at byte ", *offset - kernel.parameters.value()[index].offset, " of ",
                 role);
    if (const auto set = kernel.legacy.narrowArguments.find(*offset);
        pointer.truncated && set != kernel.legacy.narrowArguments.end())
      pointer.truncated = set->second;
  } else if (const Upload *upload = state->uploads.find(origin.loadedFrom.value_or(0))) {
    role = cat("the pointer at byte ", origin.loadedFrom.value_or(0) - upload->base,
               " of uploaded data");
    facts.uploaded = upload->site;
  }
  if (!role.empty())
    pointer.name = inspector.keep(cat(role, " (", pointer.name, ")"));
  return facts;
}

void logAndCheck(Caller &caller, LaunchRecord &launch) {
  Task task;
  {
    const LockedState state;
    state->launches.add(launch);
    ++state.tally().launches;
    state.tally().launchesWithoutPtx += !launch.kernel->hasPtx;
    if (!launch.explained && !launch.byFramework)
      task = plan(state, launch);
  }
  launch.explained |= carryOut(caller, launch, task);
}

bool checkNode(Caller &caller, const LaunchRecord &launch) {
  const Task task = plan(LockedState(), launch);
  return carryOut(caller, launch, task);
}

Verdict traceAfterFault(const LaunchRecord &launch, const Context &context) {
  const ptx::Entry *entry = entryOf(launch, context, true);
  return entry ? LaunchJudge(launch, context, true).run(*entry) : std::nullopt;
}

} // namespace cuvet::runtime
