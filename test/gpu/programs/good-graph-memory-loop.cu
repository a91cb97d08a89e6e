// RUN: %compile
// RUN: %unchanged 3 0 %t
#include "programs.h"

// A graph with its own allocation, and a while node that alone writes a buffer.
__global__ void fill(int *p) { p[threadIdx.x] = threadIdx.x; }
__global__ void add(const int *p, int *o) { o[threadIdx.x] += p[threadIdx.x]; }
__global__ void step(int *count, int *o, cudaGraphConditionalHandle h) {
  o[*count] = *count;
  cudaGraphSetConditional(h, ++*count < 10);
}
int main() {
  int *o = zeros<int>(256), *count = zeros<int>(1), *log = dev<int>(10);
  auto s = stream();
  auto g = capture(s, [&] {
    for (int i = 0; i < 2; ++i) {
      int *t;
      CHECK(cudaMallocAsync(&t, 1024 << i, s));
      fill<<<1, 256, 0, s>>>(t);
      add<<<1, 256, 0, s>>>(t, o);
      CHECK(cudaFreeAsync(t, s));
    }
  });
  auto x = instantiate(g);
  for (int i = 0; i < 3; ++i)
    CHECK(cudaGraphLaunch(x, s));
  WANT(get(o, 256)[255] == 6 * 255);
  cudaGraph_t w;
  CHECK(cudaGraphCreate(&w, 0));
  cudaGraphConditionalHandle h;
  CHECK(cudaGraphConditionalHandleCreate(&h, w, 1, cudaGraphCondAssignDefault));
  cudaGraphNodeParams p = {cudaGraphNodeTypeConditional};
  p.conditional.handle = h;
  p.conditional.type = cudaGraphCondTypeWhile;
  p.conditional.size = 1;
  cudaGraphNode_t node;
  CHECK(cudaGraphAddNode(&node, w, nullptr, nullptr, 0, &p));
  cudaGraph_t body = p.conditional.phGraph_out[0];
  CHECK(cudaStreamBeginCaptureToGraph(s, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  step<<<1, 1, 0, s>>>(count, log, h);
  CHECK(cudaStreamEndCapture(s, &body));
  auto y = instantiate(w);
  CHECK(cudaGraphLaunch(y, s));
  WANT(get(log, 10)[9] == 9);
  release(x, y, g, w, s, o, count, log);
}
