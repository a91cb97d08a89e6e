#include "runtime/observe/graphs.h"

#include "checks/wording.h"
#include "runtime/observe/deep_graphs.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/graph_nodes.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/polling.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cuvet::runtime {
namespace {

/// Checking a node costs far more than launching it, so a loop has only its first rounds checked.
constexpr uint64_t kOrderedRounds = 4;
constexpr uint64_t kCheckedUpdates = 64;

/// Does something to the graph that is the call's first argument, if the driver takes the call.
template <class Change> Status update(Call &call, Change apply) {
  const Status status = call.forward();
  if (status == CUDA_SUCCESS && LockedState()->graphs.contains(call.words[0]))
    apply(call.words[0]);
  return status;
}

/// The node that is the call's second argument does this work from now on.
void replaceNode(const Call &call, Graph::Node work) {
  if (work.launch.kernel && session().options.deep)
    instrumentNode(call.words[0], call.pointer<CUgraphNode_st>(1), work.launch);
  const bool signals = maySignalHost(work);
  const LockedState state;
  GraphInstance &instance = state->graphs[call.words[0]];
  instance.changes[call.words[1]].work = std::move(work);
  instance.signalsHost |= signals;
}

void replaceKernel(const Call &call, const CUDA_KERNEL_NODE_PARAMS &given) {
  replaceNode(call, {.launch = launchOf(given, call.pointer<CUgraphNode_st>(1))});
}

void replaceChild(Handle executable) {
  retireNodes(executable, "its graph was updated from another graph");
  const LockedState state;
  state->graphs[executable].giveUp();
}

bool anySignalsHost(const Graph &graph) {
  return std::ranges::any_of(graph.nodes,
                             [](const Graph::Node &node) { return maySignalHost(node); });
}

/// Says whether any has a finding.
bool checkNodes(Call &call, const LaunchRecord &launch) {
  bool found = false;
  for (const Graph::Node &node : launch.graph->nodes) {
    const Kernel *kernel = node.launch.kernel.get();
    if (node.enabled && node.movement)
      checkMovement(call, *node.movement);
    else if (node.enabled && kernel && node.launch.arguments.size() == kernel->parameterBytes())
      found |= checkNode(call, asLaunched(node.launch, launch));
  }
  return found;
}

struct Plan {
  bool checks = false;
  bool orders = false;
  bool givesUp = false; ///< It is the first launch that goes unchecked.
  bool signalsHost = false;
};

/// Gives the launch its graph, as that is now.
Plan plan(Handle executable, LaunchRecord &launch) {
  const LockedState state;
  const auto found = state->graphs.find(executable);
  if (found == state->graphs.end())
    return {};
  GraphInstance &instance = found->second;
  const bool changed = std::exchange(instance.replaced, false) || !instance.changes.empty();
  if (changed && ++instance.updates > kCheckedUpdates)
    instance.giveUp();
  instance.applyChanges();
  launch.graph = instance.graph;
  if (instance.outdated)
    return {.givesUp = !std::exchange(instance.outdatedNoted, true),
            .signalsHost = session().hasHostMemory};
  return {std::exchange(instance.releasesWhenChecked, state->releases) != state->releases ||
              changed,
          instance.launches++ < kOrderedRounds && instance.graph->hasEdges, false,
          instance.signalsHost};
}

} // namespace

Status onBeginCapture(Call &call) {
  ++session().captures;
  const Status status = call.forward();
  session().captures -= status != CUDA_SUCCESS;
  return status;
}

Status onEndCapture(Call &call) {
  const Handle stream = call.resolveStream(call.words[0]);
  const bool before = isCapturing(stream);
  const Status status = call.forward();
  session().captures -= before && !isCapturing(stream);
  return status;
}

Status onInstantiate(Call &call) {
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  const Handle executable = *call.pointer<Handle>(0);
  const auto graph = std::make_shared<Graph>(readGraph(call.pointer<CUgraph_st>(1)));
  const bool signals = anySignalsHost(*graph);
  LockedState()->graphs[executable] = {.graph = graph, .signalsHost = signals};
  for (const Graph::Node &node : graph->nodes)
    if (node.launch.kernel && session().options.deep)
      instrumentNode(executable, at<CUgraphNode_st>(node.handle), node.launch);
  return status;
}

Status onGraphUpdate(Call &call) {
  return update(call, [&](Handle executable) {
    retireNodes(executable, "its graph was updated from another graph");
    if (LockedState()->graphs[executable].outdated)
      return;
    auto graph = std::make_shared<Graph>(readGraph(call.pointer<CUgraph_st>(1)));
    const bool signals = anySignalsHost(*graph);
    const LockedState state;
    GraphInstance &instance = state->graphs[executable];
    instance.signalsHost |= signals;
    instance.applyChanges();
    // Those that were disabled stay so, and which they are now is not known.
    if (std::ranges::all_of(instance.graph->nodes, &Graph::Node::enabled) && !instance.outdated)
      instance.graph = std::move(graph);
    else
      instance.giveUp();
    instance.replaced = true;
  });
}

Status onChildUpdate(Call &call) { return update(call, replaceChild); }

Status onKernelNodeUpdate(Call &call) {
  return update(call, [&](Handle) {
    // Each form of the struct starts as the one before it.
    CUDA_KERNEL_NODE_PARAMS given{};
    std::memcpy(&given, call.pointer<void>(2),
                call.target.since < 12000 ? sizeof(CUDA_KERNEL_NODE_PARAMS_v1) : sizeof given);
    replaceKernel(call, given);
  });
}

Status onCopyNodeUpdate(Call &call) {
  return update(call, [&](Handle) {
    replaceNode(call, {.movement = movementOf(*call.pointer<CUDA_MEMCPY3D>(2))});
  });
}

Status onFillNodeUpdate(Call &call) {
  return update(call, [&](Handle) {
    replaceNode(call, {.movement = movementOfFill(*call.pointer<CUDA_MEMSET_NODE_PARAMS>(2))});
  });
}

Status onAnyNodeUpdate(Call &call) {
  return update(call, [&](Handle executable) {
    const auto &node = *call.pointer<const CUgraphNodeParams>(2);
    if (node.type == CU_GRAPH_NODE_TYPE_KERNEL)
      replaceKernel(call, std::bit_cast<CUDA_KERNEL_NODE_PARAMS>(node.kernel));
    else if (node.type == CU_GRAPH_NODE_TYPE_MEMCPY)
      replaceNode(call, {.movement = movementOf(node.memcpy.copyParams)});
    else if (node.type == CU_GRAPH_NODE_TYPE_MEMSET)
      replaceNode(call, {.movement = movementOfFill(node.memset)});
    else if (node.type == CU_GRAPH_NODE_TYPE_GRAPH)
      replaceChild(executable);
  });
}

Status onNodeEnable(Call &call) {
  return update(call, [&](Handle executable) {
    LockedState()->graphs[executable].changes[call.words[1]].enabled =
        static_cast<uint32_t>(call.words[2]) != 0;
  });
}

Status onGraphLaunch(Call &call) {
  const Handle executable = call.words[0];
  const Handle stream = call.resolveStream(call.words[1]);
  if (isCapturing(stream))
    return call.forward();
  LaunchRecord launch{
      .site = call.site(), .context = currentContextHandle(), .stream = streamKey(stream)};
  const auto [checks, orders, givesUp, signalsHost] = plan(executable, launch);
  if (!launch.graph || launch.graph->orders)
    hideOrder("a graph has events, callbacks or semaphores");
  if (givesUp)
    session().reporter.gap(cat("a graph was no longer checked after ", kCheckedUpdates,
                               " updates, or after one that cannot be followed"));
  if (session().options.deep)
    prepareNodes(executable, launch, stream);
  ++LockedState()->unseenWork;
  orderBeforeGraph(signalsHost, stream);
  const Status status = call.forward();
  if (status != CUDA_SUCCESS)
    return status;
  {
    const LockedState state;
    state->launches.add(launch);
    ++state.tally().launches;
  }
  const bool found = checks && checkNodes(call, launch);
  if (checks && std::ranges::any_of(launch.graph->nodes, [](const Graph::Node &node) {
        return node.launch.kernel && mayWait(node.launch);
      }))
    LockedState()->graphs[executable].mayWait = true;
  if (const LockedState state; launch.graph && state->graphs[executable].mayWait)
    state->launches.markMayWait(launch);
  orderGraph(call, executable, orders && !found ? &launch : nullptr, stream, signalsHost);
  return status;
}

Status onGraphDestroy(Call &call) {
  retireNodes(call.words[0]);
  {
    const LockedState state;
    state->graphs.erase(call.words[0]);
    state->history.order.forget(call.words[0]);
  }
  return call.forward();
}

} // namespace cuvet::runtime
