// RUN: %compile -rdc=true -lcudadevrt
// RUN: %unchanged 0 1 %t
#include "programs.h"

__global__ void child(int *x, int d) {
  x[threadIdx.x] = d * 100 + threadIdx.x;
  if (threadIdx.x == 0 && d < 5)
    child<<<1, 32, 0, cudaStreamFireAndForget>>>(x + 32, d + 1);
}

int main() {
  int *x;
  CHECK(cudaMalloc(&x, 6 * 128));
  child<<<1, 32>>>(x, 0);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  printHash("x", x, 6 * 128);
  CHECK(cudaFree(x));
}
