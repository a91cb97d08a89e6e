// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [host-access-in-flight]
#include "programs.h"

__global__ void fill(int *p) { p[threadIdx.x] = 1; }
int main() {
  int *m;
  CHECK(cudaMallocManaged(&m, 4096));
  auto s = stream();
  fill<<<1, 1024, 0, s>>>(m);
  CHECK(cudaMemPrefetchAsync(m, 4096, cudaMemLocation{cudaMemLocationTypeHost, 0}, 0, s));
  std::printf("%d\n", m[0]); // The fault.
  CHECK(cudaStreamSynchronize(s));
  release(s, m);
}
