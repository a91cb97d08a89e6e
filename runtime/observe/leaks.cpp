#include "runtime/observe/leaks.h"

#include "checks/rules.h"
#include "runtime/host/frames.h"
#include "runtime/host/references.h"
#include "runtime/observe/kernel_arguments.h"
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

/// Buffers may be tables of pointers, or linked nodes. The smallest are read first.
void searchBuffers(std::span<Referent> referents) {
  constexpr uint64_t kMostBytes = uint64_t{256} << 20;
  std::vector<Allocation> buffers;
  LockedState()->memory.forEach([&](const Allocation &buffer) {
    if (buffer.life == Life::Live && buffer.context != 0 &&
        buffer.kind != Allocation::Kind::Registered)
      buffers.push_back(buffer);
  });
  std::ranges::sort(buffers, {}, &Allocation::bytes);
  std::map<Handle, bool> readable;
  uint64_t total = 0;
  for (const Allocation &buffer : buffers) {
    // A download costs as much as some thousands of bytes more.
    total += buffer.bytes + 4 * kPageBytes;
    if (total > kMostBytes || session().captures != 0)
      return;
    const InContext inContext(buffer.context);
    const auto [context, added] = readable.try_emplace(buffer.context);
    if (added)
      context->second = inContext && mayWaitForDevice(buffer.context, false);
    if (std::vector<uint64_t> words(buffer.bytes / sizeof(uint64_t));
        context->second &&
        download(buffer.context, buffer.base, std::as_writable_bytes(std::span(words))))
      findReferences(words, referents);
  }
}

void searchGraphs(State &state, std::span<Referent> referents) {
  for (const auto &[handle, instance] : state.graphs)
    for (const Graph::Node &node :
         instance.graph ? std::span(instance.graph->nodes) : std::span<const Graph::Node>()) {
      forEachWord(node.launch.arguments,
                  [&](size_t, Word word) { findReferences({&word, 1}, referents); });
      if (const std::optional<Movement> &copy = node.movement)
        findReferences(
            std::array{copy->destination.address, copy->source.value_or(Buffer()).address},
            referents);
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
  const bool searched = findReferencesInProcess(referents, addressOf(__builtin_frame_address(0)));
  if (!searched)
    session().reporter.gap("leaks were not checked, as the process's memory could not be searched");
  else if (onDevice)
    searchBuffers(referents);
  const LockedState state;
  searchGraphs(*state, referents);
  for (const Referent &referent : referents)
    for (AllocationMap *map : {&state->memory, &state->handles})
      if (Allocation *record = map->find(referent.base))
        record->referenced |= referent.found || !searched;
}

Status onCreateView(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  // Each kind of resource starts with its array or its address.
  const Address resource = call.pointer<const CUDA_RESOURCE_DESC>(1)->res.linear.devPtr;
  const LockedState state;
  for (AllocationMap *map : {&state->memory, &state->handles})
    if (Allocation *record = map->find(resource))
      record->referenced = true;
  return status;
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
