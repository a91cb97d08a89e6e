#include "runtime/observe/deep_graphs.h"

#include "runtime/observe/clones.h"
#include "runtime/observe/deep_launch.h"
#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"
#include "runtime/observe/shadow.h"

#include <algorithm>

namespace cuvet::runtime {
namespace {

/// Launches that are still running may send letters.
void retire(State &state, const GraphInstance &graph, const CheckedLaunch &node) {
  if (const auto deep = state.deep.find(graph.latest.context); deep != state.deep.end())
    deep->second.remember(graph.asLaunched(node));
}

/// Empty if nothing stands in the way.
std::string_view obstacleIn(Handle graph, const LaunchRecord &launch) {
  if (launch.context != currentContextHandle())
    return "its graph was instantiated in another context";
  cuuint64_t flags = 0;
  DRIVER(cuGraphExecGetFlags)(at<CUgraphExec_st>(graph), &flags);
  if (!launch.kernel->parameters || launch.arguments.size() != launch.kernel->parameterBytes() ||
      (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0)
    return "the device may launch or change its graph";
  return {};
}

} // namespace

void instrumentNode(Handle graph, CUgraphNode node, const LaunchRecord &launch) {
  {
    const LockedState state;
    GraphInstance &instance = state->graphs[graph];
    if (const auto before = instance.checked.extract(addressOf(node)))
      retire(*state, instance, before.mapped());
  }
  Kernel &kernel = *launch.kernel;
  if (const std::string_view obstacle = obstacleIn(graph, launch); !obstacle.empty())
    return noteUnchanged(kernel, obstacle);
  const Context context = currentContext();
  const std::shared_ptr<const ptx::Footprint> footprint = footprintOf(launch.kernel, context);
  if (!footprint)
    return;
  const ArgumentBounds bounds = findBounds(launch, *footprint);
  ptx::Variant variant = variantFor(bounds);
  variant.sharesConstants = footprint->copiesConstants;
  std::optional<PreparedLaunch> prepared =
      prepareClone(launch, bounds, {launch.kernel, variant}, context, /*inGraph=*/true);
  if (!prepared)
    return;
  const Clone &clone = *prepared->checked.clone;

  std::vector<void *> arguments = prepared->arguments();
  const auto &[grid, block, sharedBytes] = launch.shape;
  const CUDA_KERNEL_NODE_PARAMS copy{at<CUfunc_st>(clone.function),
                                     grid[0],
                                     grid[1],
                                     grid[2],
                                     block[0],
                                     block[1],
                                     block[2],
                                     sharedBytes,
                                     arguments.data()};
  if (DRIVER(cuGraphExecKernelNodeSetParams)(at<CUgraphExec_st>(graph), node, &copy) !=
      CUDA_SUCCESS)
    return noteUnchanged(kernel, "the driver refused to put the instrumented copy in its graph");
  noteInstrumented(kernel);
  LockedState()->graphs[graph].checked[addressOf(node)] = std::move(prepared->checked);
}

void retireNodes(Handle graph, std::string_view reason) {
  std::map<Handle, CheckedLaunch> nodes;
  if (const LockedState state; state->graphs.contains(graph)) {
    GraphInstance &instance = state->graphs[graph];
    nodes = std::exchange(instance.checked, {});
    for (const auto &[node, checked] : nodes)
      retire(*state, instance, checked);
  }
  for (const auto &[node, checked] : nodes)
    if (!reason.empty())
      noteUnchanged(*checked.launch.kernel, reason);
}

void prepareNodes(Handle graph, const LaunchRecord &launch, Handle stream) {
  bool usesShadow = false;
  if (const LockedState state; state->graphs.contains(graph)) {
    GraphInstance &instance = state->graphs[graph];
    instance.latest = launch;
    instance.latest.number = state->launches.count();
    usesShadow = state->deep[launch.context].shadow != 0 && !instance.checked.empty();
  }
  if (usesShadow)
    updateShadow(launch.context, stream);
}

} // namespace cuvet::runtime
