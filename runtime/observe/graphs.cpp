#include "runtime/observe/graphs.h"

#include "runtime/observe/clones.h"
#include "runtime/observe/deep_graphs.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/launches.h"
#include "runtime/observe/modules.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"

#include <bit>
#include <cstring>

namespace cuvet::runtime {
namespace {

/// Taking part in the checks of ordering costs as much for each node as for a launch of its own.
constexpr size_t kMostOrderedNodes = 64;
constexpr uint64_t kOrderedRounds = 4;

/// With no kernel if it is not known.
LaunchRecord launchOf(const CUDA_KERNEL_NODE_PARAMS &given, CUgraphNode node) {
  LaunchRecord launch{
      .kernel = kernelOf(given.kern && !given.func ? addressOf(given.kern) : addressOf(given.func)),
      .shape = {{given.gridDimX, given.gridDimY, given.gridDimZ},
                {given.blockDimX, given.blockDimY, given.blockDimZ},
                given.sharedMemBytes}};
  CUkernelNodeAttrValue attribute{};
  DRIVER(cuGraphKernelNodeGetAttribute)(node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
                                        &attribute);
  if (launch.kernel && attribute.deviceUpdatableKernelNode.deviceUpdatable == 0)
    copyArguments({given.kernelParams, given.extra}, launch);
  return launch;
}

/// Only --deep gives `executable`, whose node is then instrumented.
void readKernelNode(CUgraphNode node, Graph &graph, Handle executable) {
  CUDA_KERNEL_NODE_PARAMS given{};
  if (DRIVER(cuGraphKernelNodeGetParams)(node, &given) != CUDA_SUCCESS)
    return;
  // The driver gives both, and cudart has looked the kernel up.
  given.func = given.kern ? nullptr : given.func;
  LaunchRecord launch = launchOf(given, node);
  if (!launch.kernel)
    return;
  if (executable != 0 && (!given.ctx || addressOf(given.ctx) == currentContextHandle()))
    instrumentNode(executable, node, launch);
  else if (executable != 0)
    noteUnchanged(*launch.kernel, "its graph was instantiated in another context");
  graph.launches.push_back(std::move(launch));
}

void readFillNode(CUgraphNode node, Graph &graph) {
  CUDA_MEMSET_NODE_PARAMS fill{};
  if (DRIVER(cuGraphMemsetNodeGetParams)(node, &fill) == CUDA_SUCCESS)
    graph.movements.push_back(
        {.destination = {.address = fill.dst, .side = Side::Device, .pitch = fill.pitch},
         .width = fill.width * fill.elementSize,
         .rows = fill.height});
}

/// What a graph allocates or frees lives from launch to launch in ways that are not followed.
void forgetNodeMemory(CUgraphNode node, bool allocates) {
  CUDA_MEM_ALLOC_NODE_PARAMS memory{.bytesize = 1};
  const CUresult status = allocates ? DRIVER(cuGraphMemAllocNodeGetParams)(node, &memory)
                                    : DRIVER(cuGraphMemFreeNodeGetParams)(node, &memory.dptr);
  if (status == CUDA_SUCCESS)
    LockedState()->memory.forget(memory.dptr, memory.bytesize);
}

void readGraph(CUgraph source, Graph &graph, Handle executable) {
  size_t count = 0;
  DRIVER(cuGraphGetNodes)(source, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count == 0 || DRIVER(cuGraphGetNodes)(source, nodes.data(), &count) != CUDA_SUCCESS)
    return;
  for (CUgraphNode node : nodes) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    DRIVER(cuGraphNodeGetType)(node, &type);
    graph.orders |=
        type == CU_GRAPH_NODE_TYPE_HOST || type == CU_GRAPH_NODE_TYPE_WAIT_EVENT ||
        type == CU_GRAPH_NODE_TYPE_EVENT_RECORD || type == CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL ||
        type == CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT || type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
    CUDA_MEMCPY3D copy{};
    CUgraph child = nullptr;
    if (type == CU_GRAPH_NODE_TYPE_KERNEL)
      readKernelNode(node, graph, executable);
    else if (type == CU_GRAPH_NODE_TYPE_MEMSET)
      readFillNode(node, graph);
    else if (type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || type == CU_GRAPH_NODE_TYPE_MEM_FREE)
      forgetNodeMemory(node, type == CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    else if (type == CU_GRAPH_NODE_TYPE_MEMCPY &&
             DRIVER(cuGraphMemcpyNodeGetParams)(node, &copy) == CUDA_SUCCESS)
      graph.movements.push_back(movementOf(copy));
    else if (type == CU_GRAPH_NODE_TYPE_GRAPH &&
             DRIVER(cuGraphChildGraphNodeGetGraph)(node, &child) == CUDA_SUCCESS)
      readGraph(child, graph, executable);
    else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
      session().reporter.gap("the work inside a graph's conditional nodes was not checked");
  }
}

/// From now on only the graph's kernels are known, and not their arguments.
void forgetArguments(Handle executable) {
  const LockedState state;
  const auto found = state->graphs.find(executable);
  if (found == state->graphs.end() || std::exchange(found->second.updated, true))
    return;
  std::shared_ptr<const Graph> &graph = found->second.graph;
  auto kernels = std::make_shared<Graph>(Graph{.orders = graph->orders});
  for (const LaunchRecord &node : graph->launches)
    kernels->launches.push_back({.kernel = node.kernel, .shape = node.shape});
  graph = std::move(kernels);
}

/// The program has given a node of an executable graph these parameters.
void reinstrument(const Call &call, const CUDA_KERNEL_NODE_PARAMS &given) {
  CUgraphNode node = call.pointer<CUgraphNode_st>(1);
  if (const LaunchRecord launch = launchOf(given, node);
      launch.kernel && LockedState()->graphs.contains(call.words[0]))
    instrumentNode(call.words[0], node, launch);
}

/// Nodes count as work of the graph's stream, so those of one graph are taken to be ordered.
void orderNodes(Call &call, const LaunchRecord &launch, Handle stream) {
  for (const LaunchRecord &node : launch.graph->launches)
    orderLaunch(call, asLaunched(node, launch), stream);
  for (const Movement &movement : launch.graph->movements)
    orderCopies(call, {&movement, 1}, stream);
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
  LockedState()->graphs[executable] = {std::make_shared<Graph>()};
  auto graph = std::make_shared<Graph>();
  readGraph(call.pointer<CUgraph_st>(1), *graph, session().options.deep ? executable : 0);
  LockedState()->graphs[executable].graph = std::move(graph);
  return status;
}

Status onNodeUpdate(Call &call) {
  forgetArguments(call.words[0]);
  return call.forward();
}

Status onGraphUpdate(Call &call) {
  const Status status = onNodeUpdate(call);
  if (status == CUDA_SUCCESS && session().options.deep)
    retireNodes(call.words[0], "its graph was updated from another graph");
  return status;
}

Status onKernelNodeUpdate(Call &call) {
  const Status status = onNodeUpdate(call);
  if (status != CUDA_SUCCESS || !session().options.deep)
    return status;
  // Each form of the struct starts as the one before it.
  CUDA_KERNEL_NODE_PARAMS given{};
  std::memcpy(&given, call.pointer<void>(2),
              call.target.since < 12000 ? sizeof(CUDA_KERNEL_NODE_PARAMS_v1) : sizeof given);
  reinstrument(call, given);
  return status;
}

Status onAnyNodeUpdate(Call &call) {
  const auto *node = call.pointer<const CUgraphNodeParams>(2);
  if (node && node->type == CU_GRAPH_NODE_TYPE_GRAPH)
    return onGraphUpdate(call);
  const Status status = onNodeUpdate(call);
  if (status == CUDA_SUCCESS && session().options.deep && node &&
      node->type == CU_GRAPH_NODE_TYPE_KERNEL)
    reinstrument(call, std::bit_cast<CUDA_KERNEL_NODE_PARAMS>(node->kernel));
  return status;
}

Status onGraphLaunch(Call &call) {
  const Handle executable = call.words[0];
  const Handle stream = call.resolveStream(call.words[1]);
  LaunchRecord launch{
      .site = call.site(), .context = currentContextHandle(), .stream = streamKey(stream)};
  if (const LockedState state; state->graphs.contains(executable))
    launch.graph = state->graphs[executable].graph;
  if (!launch.graph || launch.graph->orders)
    hideOrder("a graph has events, callbacks or semaphores");
  const bool captured = isCapturing(stream);
  if (session().options.deep && !captured)
    prepareNodes(executable, launch, stream);
  const Status status = call.forward();
  if (status != CUDA_SUCCESS || captured)
    return status;
  orderStep(stream);

  bool checks = false;
  bool orders = false;
  {
    const LockedState state;
    state->launches.add(launch);
    ++state.tally().launches;
    ++state->unseenWork;
    const auto found = state->graphs.find(executable);
    if (!launch.graph || found == state->graphs.end() || found->second.updated)
      return status;
    GraphInstance &instance = found->second;
    checks = std::exchange(instance.releasesWhenChecked, state->releases) != state->releases;
    orders = instance.launches++ < kOrderedRounds &&
             launch.graph->launches.size() + launch.graph->movements.size() <= kMostOrderedNodes;
  }
  if (checks) {
    for (const LaunchRecord &node : launch.graph->launches)
      if (node.arguments.size() == node.kernel->parameterBytes())
        launch.explained |= checkNode(call, asLaunched(node, launch));
    for (const Movement &movement : launch.graph->movements)
      checkMovement(call, movement);
  }
  if (orders && !launch.explained)
    orderNodes(call, launch, stream);
  return status;
}

Status onGraphDestroy(Call &call) {
  retireNodes(call.words[0]);
  LockedState()->graphs.erase(call.words[0]);
  return call.forward();
}

} // namespace cuvet::runtime
