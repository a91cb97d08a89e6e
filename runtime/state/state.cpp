#include "runtime/state/state.h"

#include <utility>

namespace cuvet::runtime {

LaunchRecord asLaunched(const LaunchRecord &node, const LaunchRecord &launch) {
  LaunchRecord result = launch;
  result.kernel = node.kernel;
  result.shape = node.shape;
  result.arguments = node.arguments;
  return result;
}

void GraphInstance::applyChanges() {
  if (outdated)
    changes.clear();
  if (changes.empty())
    return;
  auto changed = std::make_shared<Graph>(*graph);
  for (Graph::Node &node : changed->nodes) {
    auto entry = changes.extract(node.handle);
    if (!entry)
      continue;
    Change &change = entry.mapped();
    node.enabled = change.enabled.value_or(node.enabled);
    if (change.work) {
      node.launch = std::move(change.work->launch);
      node.movement = change.work->movement;
    }
  }
  graph = std::move(changed);
  // After an update from another graph, the program still names the nodes of the first.
  if (!std::exchange(changes, {}).empty())
    giveUp();
}

void GraphInstance::giveUp() {
  if (std::exchange(outdated, true))
    return;
  auto kernels = std::make_shared<Graph>(*graph);
  for (Graph::Node &node : kernels->nodes)
    node.launch.arguments.clear();
  graph = std::move(kernels);
}

CheckedLaunch GraphInstance::asLaunched(CheckedLaunch node) const {
  node.launch = runtime::asLaunched(node.launch, latest);
  return node;
}

void State::release(Allocation &allocation, SiteId site) {
  allocation.launchesBeforeRelease = launches.count();
  if (allocation.space != Space::Handle) {
    ++releases;
    history.uses.erase(allocation.serial);
    uploads.overwrite(allocation.base, allocation.bytes);
  }
  guardChanges += allocation.redZoneBytes != 0;
  paddingBytes -= allocation.paddingBytes;
  redZones.refund(allocation.bytes, allocation.redZoneBytes);
  if (allocation.family == Family::Event) {
    events.erase(allocation.base);
    history.order.forget(allocation.base);
  }
  mapOf(allocation.family).release(allocation, site);
}

void State::tearDown(Handle context, SiteId site) {
  for (AllocationMap *map : {&memory, &handles}) {
    map->forgetIf([&](const Allocation &allocation) {
      return allocation.context == context &&
             (allocation.kind != Allocation::Kind::Plain || allocation.family == Family::Ipc);
    });
    std::vector<Address> ended;
    map->forEach([&](Allocation &allocation) {
      if (allocation.context != context)
        return;
      allocation.quarantined = false;
      if (allocation.life == Life::Live)
        ended.push_back(allocation.base);
    });
    for (const Address base : ended) {
      Allocation &allocation = *map->find(base);
      allocation.tornDown = true;
      release(allocation, site);
    }
  }
  launches.finish(context, std::nullopt, launches.count());
  contexts.erase(context);
  deep.erase(context);
  quarantines.erase(context);
  std::erase_if(history.recordings, [&](const std::shared_ptr<Recording> &recording) {
    if (recording->context == context)
      recording->touches.emplace();
    return recording->context == context;
  });
}

void State::forgetAll() {
  for (AllocationMap *map : {&memory, &handles})
    map->forgetIf([&](const Allocation &allocation) {
      if (allocation.life == Life::Live)
        redZones.refund(allocation.bytes, allocation.redZoneBytes);
      return !allocation.quarantined;
    });
  history.uses.clear();
  history.unrecorded.clear();
  ++guardChanges;
}

void State::unloadModule(Handle module) {
  if (const auto image = images.find(module); image != images.end()) {
    image->second->unload();
    images.erase(image);
  }
  std::erase_if(kernels, [&](const auto &kernel) { return kernel.second->owner == module; });
  for (auto [symbol, end] = symbols.equal_range(module); symbol != end; ++symbol)
    if (const Allocation *variable = memory.find(symbol->second);
        variable && variable->kind == Allocation::Kind::Symbol)
      memory.forget(symbol->second, 1);
  symbols.erase(module);
}

} // namespace cuvet::runtime
