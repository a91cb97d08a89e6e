// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// A forked capture inside a child graph, then node updates, a child update and a whole update.
__global__ void add(int *p, int n, int v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] += v;
}
int main() {
  int *a = zeros<int>(100), *b = zeros<int>(1000), *c = zeros<int>(1000);
  auto s = stream(), t = stream();
  cudaEvent_t e;
  CHECK(cudaEventCreateWithFlags(&e, cudaEventDisableTiming));
  auto forked = [&](int *p, int n) {
    return capture(s, [&] {
      CHECK(cudaEventRecord(e, s));
      CHECK(cudaStreamWaitEvent(t, e));
      add<<<4, 128, 0, s>>>(p, n / 2, 1);
      add<<<4, 128, 0, t>>>(p + n / 2, n / 2, 1);
      CHECK(cudaEventRecord(e, t));
      CHECK(cudaStreamWaitEvent(s, e));
    });
  };
  cudaGraph_t small = forked(a, 100), large = forked(b, 1000), g;
  cudaGraphNode_t child, last;
  CHECK(cudaGraphCreate(&g, 0));
  CHECK(cudaGraphAddChildGraphNode(&child, g, nullptr, 0, small));
  int *p = a, n = 100, v = 10;
  void *args[]{&p, &n, &v};
  cudaKernelNodeParams k{};
  k.func = (void *)add;
  k.gridDim = 8;
  k.blockDim = 128;
  k.kernelParams = args;
  CHECK(cudaGraphAddKernelNode(&last, g, &child, 1, &k));
  auto x = instantiate(g), y = instantiate(small);
  CHECK(cudaGraphLaunch(x, s));
  p = c;
  n = 1000;
  CHECK(cudaGraphExecKernelNodeSetParams(x, last, &k));
  CHECK(cudaGraphLaunch(x, s));
  WANT(get(a, 100)[99] == 12);
  CHECK(cudaGraphExecChildGraphNodeSetParams(x, child, large));
  cudaGraphExecUpdateResultInfo info;
  CHECK(cudaGraphExecUpdate(y, large, &info));
  drop(a);
  CHECK(cudaGraphLaunch(x, s));
  CHECK(cudaGraphLaunch(y, s));
  CHECK(cudaGraphNodeSetEnabled(x, last, 0));
  CHECK(cudaGraphLaunch(x, s));
  for (int r : get(b, 1000))
    WANT(r == 3);
  for (int r : get(c, 1000))
    WANT(r == 20);
  release(x, y, g, small, large, e, s, t, b, c);
}
