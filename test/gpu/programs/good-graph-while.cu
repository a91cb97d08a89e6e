// RUN: %compile
// RUN: %unchanged 1 2 %t
// A conditional graph loops on the device. Only its body writes the fresh output, which a later
// node downloads to pinned memory.
#include "programs.h"

__global__ void start(int *round, cudaGraphConditionalHandle h) {
  *round = 0;
  cudaGraphSetConditional(h, 1);
}

__global__ void body(int *y, const int *round) {
  y[*round * 256 + threadIdx.x] = *round + threadIdx.x;
}

__global__ void advance(int *round, cudaGraphConditionalHandle h) {
  cudaGraphSetConditional(h, ++*round < 8);
}

int main() {
  int *y, *round, *h;
  cudaStream_t s;
  cudaGraph_t g;
  cudaGraphExec_t e;
  cudaGraphConditionalHandle more;
  cudaGraphNode_t first, loop, copy;
  CHECK(cudaMalloc(&y, 8192));
  CHECK(cudaMalloc(&round, 4));
  CHECK(cudaMallocHost(&h, 8192));
  CHECK(cudaStreamCreate(&s));
  CHECK(cudaGraphCreate(&g, 0));
  CHECK(cudaGraphConditionalHandleCreate(&more, g, 0, 0));
  void *args[] = {&round, &more};
  cudaKernelNodeParams kp = {(void *)start, dim3(1), dim3(1), 0, args, nullptr};
  CHECK(cudaGraphAddKernelNode(&first, g, nullptr, 0, &kp));
  cudaGraphNodeParams p = {cudaGraphNodeTypeConditional};
  p.conditional.handle = more;
  p.conditional.type = cudaGraphCondTypeWhile;
  p.conditional.size = 1;
  CHECK(cudaGraphAddNode(&loop, g, &first, nullptr, 1, &p));
  CHECK(cudaStreamBeginCaptureToGraph(s, p.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                      cudaStreamCaptureModeGlobal));
  body<<<1, 256, 0, s>>>(y, round);
  advance<<<1, 1, 0, s>>>(round, more);
  CHECK(cudaStreamEndCapture(s, nullptr));
  CHECK(cudaGraphAddMemcpyNode1D(&copy, g, &loop, 1, h, y, 8192, cudaMemcpyDeviceToHost));
  CHECK(cudaGraphInstantiate(&e, g));
  for (int r = 0; r < 2; r++) {
    CHECK(cudaGraphLaunch(e, s));
    CHECK(cudaStreamSynchronize(s));
    printf("%016llx\n", hashOf(h, 8192));
  }
  printHash("y", y, 8192);
  CHECK(cudaGraphExecDestroy(e));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  CHECK(cudaFree(y));
  CHECK(cudaFree(round));
}
