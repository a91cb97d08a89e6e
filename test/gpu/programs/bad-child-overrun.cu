// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [kernel-out-of-bounds]
#include "programs.h"

__global__ void shift(const int *in, int *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = in[i + 1]; // The fault.
}
int main() {
  int *a = zeros<int>(1000), *b = dev<int>(1000);
  auto s = stream();
  cudaGraph_t inner = capture(s, [&] { shift<<<1, 128, 0, s>>>(a, b, 1000); }), g;
  cudaGraphNode_t n;
  CHECK(cudaGraphCreate(&g, 0));
  CHECK(cudaGraphAddChildGraphNode(&n, g, nullptr, 0, inner));
  auto x = instantiate(g);
  release(g, inner);
  CHECK(cudaGraphLaunch(x, s));
  get(b, 1000);
  release(x, s, a, b);
}
