// RUN: %compile
// RUN: %unchanged 1 0 %t
// A tuner times each shape five times in a row, follows each with a reduction, and asks once per
// shape whether all the launches were taken.
#include "waiting.h"

__global__ void __launch_bounds__(256) k(int *x, int n) {
  extern __shared__ int sh[];
  sh[threadIdx.x] = GLOBAL_INDEX;
  if (GLOBAL_INDEX < n)
    x[GLOBAL_INDEX] = sh[threadIdx.x];
}

__global__ void fold(const int *x, int *out) { atomicAdd(out, x[threadIdx.x]); }

int main() {
  int *x = zeros<int>(4096), *out = zeros<int>(1);
  for (int block : {1024, 512, 256, 128})
    for (int shared : {100 << 10, 4096}) {
      for (int r = 0; r < 5; r++) {
        k<<<4096 / block, block, shared>>>(x, 4096);
        fold<<<1, 32>>>(x, out);
      }
      CHECK(cudaDeviceSynchronize());
      printf("%d %d %s\n", block, shared, cudaGetLastError() == cudaSuccess ? "fits" : "skipped");
    }
  printHash("x", x, 16384);
  release(x, out);
}
