// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// cuLaunchKernel refuses the shared-memory variant, so the program allocates global scratch and
// launches the other variant.
#include "programs.h"
#include <cuda.h>

__device__ void reverse(int *x, int *t, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    t[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    x[i] = t[n - 1 - i];
}

__global__ void inShared(int *x, int n) {
  extern __shared__ int t[];
  reverse(x, t, n);
}

__global__ void inGlobal(int *x, int *t, int n) { reverse(x, t, n); }

int main() {
  int n = 100000, *x = varied<int>(n), *scratch = nullptr;
  cudaFunction_t fast, slow;
  CHECK(cudaGetFuncBySymbol(&fast, (void *)inShared));
  CHECK(cudaGetFuncBySymbol(&slow, (void *)inGlobal));
  void *few[] = {&x, &n}, *more[] = {&x, &scratch, &n};
  if (cuLaunchKernel(fast, 1, 1, 1, 256, 1, 1, n * 4, 0, few, nullptr) != CUDA_SUCCESS) {
    puts("global scratch");
    CHECK(cudaMalloc(&scratch, n * 4));
    CHECK(cuLaunchKernel(slow, 1, 1, 1, 256, 1, 1, 0, 0, more, nullptr));
  }
  printHash("x", x, n * 4);
  CHECK(cudaFree(x));
  CHECK(cudaFree(scratch));
}
