// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [use-after-free]
#include "programs.h"

__global__ void add(int *p, int v) { p[threadIdx.x] += v; }
int main() {
  int *a = zeros<int>(256), *keep = zeros<int>(256);
  auto s = stream();
  auto g = capture(s, [&] { add<<<1, 256, 0, s>>>(a, 1); }),
       h = capture(s, [&] { add<<<1, 256, 0, s>>>(a, 2); });
  auto x = instantiate(g);
  cudaGraphExecUpdateResultInfo info;
  CHECK(cudaGraphExecUpdate(x, h, &info));
  drop(a);
  CHECK(cudaGraphLaunch(x, s)); // The fault.
  CHECK(cudaStreamSynchronize(s));
  release(x, g, h, s, keep);
}
