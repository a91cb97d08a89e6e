// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [stream-race]
#include "programs.h"

__global__ void blur(int *p, int begin, int end) {
  for (int i = begin + threadIdx.x; i < end; i += blockDim.x)
    p[i] += p[i + 64 < 8192 ? i + 64 : i];
}
int main() {
  int *p = zeros<int>(8192);
  auto a = stream(), b = stream();
  blur<<<1, 1, 0, a>>>(p, 0, 4096);
  blur<<<1, 1, 0, b>>>(p, 4096, 8192); // The fault.
  get(p, 8192);
  release(a, b, p);
}
