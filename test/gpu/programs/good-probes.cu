// RUN: %compile
// RUN: %unchanged 1 0 %t
// Handled refusals: pin unless already pinned; ask whether memory is mapped; try block sizes from
// the largest down.
#include "programs.h"

__global__ void __launch_bounds__(256) k(int *x) { x[threadIdx.x] = 1; }

int main() {
  void *h = aligned_alloc(4096, 8192), *dp;
  if (cudaHostGetDevicePointer(&dp, h, 0) != cudaSuccess) {
    cudaGetLastError();
    puts("not mapped");
  }
  for (int i = 0; i < 2; i++) {
    cudaError_t e = cudaHostRegister(h, 8192, 0);
    if (e == cudaErrorHostMemoryAlreadyRegistered)
      cudaGetLastError();
    else
      CHECK(e);
  }
  CHECK(cudaHostUnregister(h));
  free(h);
  int *x = zeros<int>(1024);
  int b = 1024;
  for (;; b /= 2) {
    k<<<1, b>>>(x);
    if (cudaGetLastError() == cudaSuccess)
      break;
  }
  printf("block %d\n", b);
  printHash("x", x, 4096);
  CHECK(cudaFree(x));
}
