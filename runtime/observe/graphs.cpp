#include "runtime/observe/graphs.h"

#include "runtime/observe/clones.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/launches.h"
#include "runtime/observe/modules.h"
#include "runtime/observe/ordering.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"

namespace cuvet::runtime {
namespace {

void readKernelNode(CUgraphNode node, Graph &graph) {
  CUDA_KERNEL_NODE_PARAMS given{};
  if (DRIVER(cuGraphKernelNodeGetParams)(node, &given) != CUDA_SUCCESS)
    return;
  LaunchRecord launch{.kernel =
                          kernelOf(given.kern ? addressOf(given.kern) : addressOf(given.func)),
                      .shape = {{given.gridDimX, given.gridDimY, given.gridDimZ},
                                {given.blockDimX, given.blockDimY, given.blockDimZ},
                                given.sharedMemBytes}};
  if (!launch.kernel)
    return;
  CUkernelNodeAttrValue attribute{};
  DRIVER(cuGraphKernelNodeGetAttribute)(node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
                                        &attribute);
  if (attribute.deviceUpdatableKernelNode.deviceUpdatable == 0)
    copyArguments({given.kernelParams, given.extra}, launch);
  if (session().options.deep)
    noteUnchanged(*launch.kernel, "the kernels of a graph are not instrumented");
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

void readGraph(CUgraph source, Graph &graph) {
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
      readKernelNode(node, graph);
    else if (type == CU_GRAPH_NODE_TYPE_MEMSET)
      readFillNode(node, graph);
    else if (type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || type == CU_GRAPH_NODE_TYPE_MEM_FREE)
      forgetNodeMemory(node, type == CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    else if (type == CU_GRAPH_NODE_TYPE_MEMCPY &&
             DRIVER(cuGraphMemcpyNodeGetParams)(node, &copy) == CUDA_SUCCESS)
      graph.movements.push_back(movementOf(copy));
    else if (type == CU_GRAPH_NODE_TYPE_GRAPH &&
             DRIVER(cuGraphChildGraphNodeGetGraph)(node, &child) == CUDA_SUCCESS)
      readGraph(child, graph);
  }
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
  auto graph = std::make_shared<Graph>();
  readGraph(call.pointer<CUgraph_st>(1), *graph);
  const Handle handle = *call.pointer<Handle>(0);
  LockedState()->graphs[handle] = {std::move(graph)};
  return status;
}

Status onGraphUpdate(Call &call) {
  if (const LockedState state; state->graphs.contains(call.words[0])) {
    GraphInstance &instance = state->graphs[call.words[0]];
    if (!std::exchange(instance.updated, true)) {
      auto kernels = std::make_shared<Graph>(Graph{.orders = instance.graph->orders});
      for (const LaunchRecord &node : instance.graph->launches)
        kernels->launches.push_back({.kernel = node.kernel, .shape = node.shape});
      instance.graph = std::move(kernels);
    }
  }
  return call.forward();
}

Status onGraphLaunch(Call &call) {
  const Handle stream = call.resolveStream(call.words[1]);
  std::shared_ptr<const Graph> graph;
  if (const LockedState state; state->graphs.contains(call.words[0]))
    graph = state->graphs[call.words[0]].graph;
  orderGraph(graph.get(), stream);
  const Status status = call.forward();
  if (status != CUDA_SUCCESS || isCapturing(stream))
    return status;
  LaunchRecord launch{
      .site = call.site(), .context = currentContextHandle(), .stream = streamKey(stream)};
  {
    const LockedState state;
    const auto found = state->graphs.find(call.words[0]);
    if (found != state->graphs.end())
      launch.graph = found->second.graph;
    state->launches.add(launch);
    ++state.tally().launches;
    ++state->unseenWork;
    if (!launch.graph || found->second.updated ||
        std::exchange(found->second.releasesWhenChecked, state->releases) == state->releases)
      return status;
  }
  for (const LaunchRecord &node : launch.graph->launches)
    if (node.arguments.size() == node.kernel->parameterBytes())
      checkNode(call, asLaunched(node, launch));
  for (const Movement &movement : launch.graph->movements)
    checkMovement(call, movement);
  return status;
}

Status onGraphDestroy(Call &call) {
  LockedState()->graphs.erase(call.words[0]);
  return call.forward();
}

} // namespace cuvet::runtime
