// The start of a buffer that a reset has released is still that buffer once the host has its address.
// RUN: %nvcc
// RUN: not %cuvet run -- %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include "../../kernels/check.h"

#include <sys/mman.h>

__global__ void set(int *out) { *out = 1; }

int main() {
  // Large, so that the driver gives its addresses up.
  constexpr size_t kBytes = size_t{1} << 30;
  int *stale = nullptr;
  CHECK(cudaMalloc(&stale, kBytes));
  CHECK(cudaDeviceReset());
  CHECK(mmap(stale, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
             -1, 0) != stale);
  // CHECK: reused.cu:[[@LINE+1]]: error: cudaMemset {{.*}} [use-after-teardown]
  cudaMemset(stale, 0, 4);
  // CHECK: reused.cu:[[@LINE+1]]: error: cudaFree {{.*}} [use-after-teardown]
  cudaFree(stale);
  // It is a warning on a device that can reach the host's memory.
  // CHECK: reused.cu:[[@LINE+1]]: {{error: kernel 'set' .*use-after-teardown|warning: .*host-pointer-on-device}}
  set<<<1, 1>>>(stale);
  cudaDeviceSynchronize();
}
