// A graph's kernel stays in its buffer, before and after the node is given another.
#include "../deep.h"

int main() {
  int *cells = zeroed();
  cudaStream_t stream = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  inGlobal<<<1, kLength, 0, stream>>>(cells);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  aim(kLength - 1, 0);
  CHECK(cudaGraphLaunch(executable, stream));
  CHECK(cudaStreamSynchronize(stream));

  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  cudaKernelNodeParams launch{};
  CHECK(cudaGraphGetNodes(graph, &node, &count));
  CHECK(cudaGraphKernelNodeGetParams(node, &launch));
  int *other = zeroed();
  void *arguments[] = {&other};
  launch.kernelParams = arguments;
  CHECK(cudaGraphExecKernelNodeSetParams(executable, node, &launch));
  aim(0, 0);
  CHECK(cudaGraphLaunch(executable, stream));
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaStreamSynchronize(stream));
  return finish() != 7;
}
