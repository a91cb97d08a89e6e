// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [stream-race]
#include "programs.h"

__global__ void fill(int *p) { p[threadIdx.x] = 1; }
__global__ void use(const int *p, int *o) { o[threadIdx.x] = p[threadIdx.x]; }
int main() {
  int *p = zeros<int>(256), *o = dev<int>(256);
  auto a = stream(), b = stream();
  cudaEvent_t e;
  CHECK(cudaEventCreate(&e));
  auto g = capture(a, [&] {
    CHECK(cudaEventRecord(e, a));
    CHECK(cudaStreamWaitEvent(b, e));
    fill<<<1, 256, 0, a>>>(p);
    use<<<1, 256, 0, b>>>(p, o); // The fault.
    CHECK(cudaEventRecord(e, b));
    CHECK(cudaStreamWaitEvent(a, e));
  });
  auto x = instantiate(g);
  CHECK(cudaGraphLaunch(x, a));
  get(o, 256);
  release(x, g, e, a, b, p, o);
}
