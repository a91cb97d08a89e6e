#include "runtime/observe/leaks.h"

#include "checks/rules.h"
#include "runtime/host/frames.h"
#include "runtime/host/references.h"
#include "runtime/observe/own.h"
#include "runtime/observe/session.h"
#include "runtime/state/leaks.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

/// Of memory and of handles, but for those that libraries have made.
std::vector<LeakGroup> programsLeaks(bool all) {
  std::vector<LeakGroup> groups;
  {
    const LockedState state;
    groups = findLeaks(state->memory, all);
    std::ranges::move(findLeaks(state->handles, all), std::back_inserter(groups));
  }
  std::erase_if(
      groups, [](const LeakGroup &group) { return calledByLibrary(stackAt(group.first.origin)); });
  return groups;
}

/// Small buffers may be tables of pointers, or linked nodes.
void searchBuffers(std::span<Referent> referents) {
  constexpr uint64_t kLargestBuffer = uint64_t{1} << 20;
  constexpr size_t kMostBuffers = 4096;
  std::map<Handle, std::vector<Allocation>> buffers;
  LockedState()->memory.forEach([&](const Allocation &buffer) {
    if (buffer.life == Life::Live && buffer.bytes <= kLargestBuffer && buffer.context != 0 &&
        buffer.kind != Allocation::Kind::Registered &&
        buffers[buffer.context].size() < kMostBuffers)
      buffers[buffer.context].push_back(buffer);
  });
  for (const auto &[context, ofContext] : buffers) {
    const InContext inContext(context);
    if (!inContext || session().captures != 0 || !mayWaitForDevice(context, false))
      continue;
    for (const Allocation &buffer : ofContext)
      if (std::vector<uint64_t> words(buffer.bytes / sizeof(uint64_t));
          download(context, buffer.base, std::as_writable_bytes(std::span(words))))
        findReferences(words, referents);
  }
}

} // namespace

void findReferenced(bool onDevice) {
  if (session().options.allLeaks || session().options.settings.off.contains(Check::Leak))
    return;
  const std::vector<LeakGroup> groups = programsLeaks(false);
  std::vector<Referent> referents;
  for (const LeakGroup &group : groups)
    for (const Address base : group.overwritten)
      if (const LockedState state;
          const Allocation *record = state->mapOf(group.first.family).find(base))
        referents.push_back({base, record->bytes});
  if (referents.empty())
    return;
  std::ranges::sort(referents, {}, &Referent::base);
  const bool searched = findReferencesInProcess(referents);
  if (!searched)
    session().reporter.gap("leaks were not checked, as the process's memory could not be searched");
  else if (onDevice)
    searchBuffers(referents);
  const LockedState state;
  for (const Referent &referent : referents)
    for (AllocationMap *map : {&state->memory, &state->handles})
      if (Allocation *record = map->find(referent.base))
        record->referenced |= referent.found || !searched;
}

void reportLeaks() {
  findReferenced(false);
  for (const LeakGroup &group : programsLeaks(session().options.allLeaks)) {
    Leak leak{.pointer = group.first.factsAt(group.first.base), .count = group.count};
    if (!isOpaque(group.first.family))
      leak.bytes = group.bytes;
    if (const Verdict verdict = judge(leak))
      session().reporter.report(*verdict, group.first.origin, kNoSite);
  }
}

} // namespace cuvet::runtime
