// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [copy-out-of-bounds]
#include "programs.h"

int main() {
  char *a = zeros<char>(4096), *b = zeros<char>(4096), *small = zeros<char>(4000);
  auto s = stream();
  cudaGraph_t g;
  cudaGraphNode_t n;
  CHECK(cudaGraphCreate(&g, 0));
  CHECK(cudaGraphAddMemcpyNode1D(&n, g, nullptr, 0, b, a, 4096, cudaMemcpyDeviceToDevice));
  auto x = instantiate(g);
  cudaGraphExecMemcpyNodeSetParams1D(x, n, small, a, 4096, cudaMemcpyDeviceToDevice); // The fault.
  CHECK(cudaGraphLaunch(x, s));
  CHECK(cudaStreamSynchronize(s));
  release(x, g, s, a, b, small);
}
