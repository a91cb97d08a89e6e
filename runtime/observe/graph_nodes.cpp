#include "runtime/observe/graph_nodes.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/launches.h"
#include "runtime/observe/modules.h"
#include "runtime/observe/session.h"
#include "runtime/observe/transfers.h"

namespace cuvet::runtime {
namespace {

/// What a graph allocates or frees lives from launch to launch in ways that are not followed.
void forgetNodeMemory(CUgraphNode node, bool allocates) {
  CUDA_MEM_ALLOC_NODE_PARAMS memory{.bytesize = 1};
  const CUresult status = allocates ? DRIVER(cuGraphMemAllocNodeGetParams)(node, &memory)
                                    : DRIVER(cuGraphMemFreeNodeGetParams)(node, &memory.dptr);
  if (status == CUDA_SUCCESS)
    LockedState()->memory.forget(memory.dptr, memory.bytesize);
}

void readNodes(CUgraph source, const std::vector<size_t> &after, Graph &graph);

void readNode(CUgraphNode source, std::vector<size_t> after, Graph &graph) {
  Graph::Node node{.handle = addressOf(source), .after = std::move(after)};
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  DRIVER(cuGraphNodeGetType)(source, &type);
  switch (type) {
  case CU_GRAPH_NODE_TYPE_KERNEL:
    if (CUDA_KERNEL_NODE_PARAMS given{};
        DRIVER(cuGraphKernelNodeGetParams)(source, &given) == CUDA_SUCCESS) {
      // The driver gives both, and cudart has looked the kernel up.
      given.func = given.kern ? nullptr : given.func;
      node.launch = launchOf(given, source);
    }
    break;
  case CU_GRAPH_NODE_TYPE_MEMSET:
    if (CUDA_MEMSET_NODE_PARAMS fill{};
        DRIVER(cuGraphMemsetNodeGetParams)(source, &fill) == CUDA_SUCCESS)
      node.movement = movementOfFill(fill);
    break;
  case CU_GRAPH_NODE_TYPE_MEMCPY:
    if (CUDA_MEMCPY3D copy{}; DRIVER(cuGraphMemcpyNodeGetParams)(source, &copy) == CUDA_SUCCESS)
      node.movement = movementOf(copy);
    break;
  case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
  case CU_GRAPH_NODE_TYPE_MEM_FREE:
    forgetNodeMemory(source, type == CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    break;
  case CU_GRAPH_NODE_TYPE_GRAPH:
    // The node itself stands for the end of its graph.
    if (CUgraph child = nullptr;
        DRIVER(cuGraphChildGraphNodeGetGraph)(source, &child) == CUDA_SUCCESS) {
      const size_t first = graph.nodes.size();
      readNodes(child, node.after, graph);
      for (size_t index = first; graph.hasEdges && index < graph.nodes.size(); ++index)
        node.after.push_back(index);
    }
    break;
  case CU_GRAPH_NODE_TYPE_CONDITIONAL:
    session().reporter.gap("the work inside a graph's conditional nodes was not checked");
    break;
  case CU_GRAPH_NODE_TYPE_EMPTY:
    break;
  default:
    graph.orders = true;
  }
  graph.nodes.push_back(std::move(node));
}

/// Nothing if the driver does not tell.
std::optional<std::vector<CUgraphNode>> dependenciesOf(CUgraphNode node) {
  size_t count = Graph::kMostOrderedNodes;
  std::vector<CUgraphNode> nodes(count);
  std::vector<CUgraphEdgeData> kinds(count);
  if (DRIVER(cuGraphNodeGetDependencies)(node, nodes.data(), kinds.data(), &count) != CUDA_SUCCESS)
    return std::nullopt;
  nodes.resize(count);
  return nodes;
}

/// Each comes after those that it waits for.
void readNodes(CUgraph source, const std::vector<size_t> &after, Graph &graph) {
  size_t count = 0;
  DRIVER(cuGraphGetNodes)(source, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count == 0 || DRIVER(cuGraphGetNodes)(source, nodes.data(), &count) != CUDA_SUCCESS)
    return;
  graph.hasEdges &= graph.nodes.size() + count <= Graph::kMostOrderedNodes;
  std::unordered_map<CUgraphNode, size_t> indices;
  const auto read = [&](const auto &self, CUgraphNode node) -> size_t {
    if (const auto known = indices.find(node); known != indices.end())
      return known->second;
    const auto dependencies = graph.hasEdges ? dependenciesOf(node) : std::nullopt;
    graph.hasEdges &= dependencies.has_value();
    std::vector<size_t> earlier = after;
    for (CUgraphNode dependency : dependencies.value_or(std::vector<CUgraphNode>()))
      earlier.push_back(self(self, dependency));
    readNode(node, std::move(earlier), graph);
    return indices[node] = graph.nodes.size() - 1;
  };
  for (CUgraphNode node : nodes)
    read(read, node);
}

} // namespace

Graph readGraph(CUgraph source) {
  Graph graph;
  readNodes(source, {}, graph);
  return graph;
}

LaunchRecord launchOf(const CUDA_KERNEL_NODE_PARAMS &given, CUgraphNode node) {
  LaunchRecord launch{
      .kernel = kernelOf(given.kern && !given.func ? addressOf(given.kern) : addressOf(given.func)),
      .shape = {{given.gridDimX, given.gridDimY, given.gridDimZ},
                {given.blockDimX, given.blockDimY, given.blockDimZ},
                given.sharedMemBytes},
      .context = given.ctx ? addressOf(given.ctx) : currentContextHandle()};
  CUkernelNodeAttrValue attribute{};
  DRIVER(cuGraphKernelNodeGetAttribute)(node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
                                        &attribute);
  if (launch.kernel && attribute.deviceUpdatableKernelNode.deviceUpdatable == 0)
    copyArguments({given.kernelParams, given.extra}, launch);
  return launch;
}

} // namespace cuvet::runtime
