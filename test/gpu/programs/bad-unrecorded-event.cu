// RUN: %compile
// RUN: not %cuvet run -- %t 2>&1 | FileCheck %s
// CHECK: [stream-race]
// CHECK: [unrecorded-event]
#include "programs.h"

__global__ void fill(int *p) { p[threadIdx.x] = 1; }

int main() {
  int *p = zeros<int>(32);
  cudaStream_t a = stream(), b = stream();
  cudaEvent_t filled;
  CHECK(cudaEventCreate(&filled));
  fill<<<1, 32, 0, a>>>(p);
  CHECK(cudaStreamWaitEvent(b, filled)); // The fault.
  fill<<<1, 32, 0, b>>>(p);
  CHECK(cudaDeviceSynchronize());
  release(p, a, b, filled);
}
