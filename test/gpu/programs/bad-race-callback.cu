// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [stream-race]
#include "programs.h"

__global__ void fill(int *p) { p[threadIdx.x] = 1; }
__global__ void use(const int *p, int *o) { o[threadIdx.x] = p[threadIdx.x]; }
int main() {
  int *p = zeros<int>(256), *o = dev<int>(256);
  auto a = stream(), b = stream();
  fill<<<1, 256, 0, a>>>(p);
  CHECK(cudaLaunchHostFunc(b, [](void *) {}, nullptr));
  use<<<1, 256, 0, b>>>(p, o); // The fault.
  get(o, 256);
  release(a, b, p, o);
}
