// RUN: %compile
// RUN: %unchanged 1 0 %t
// A library probes a cluster size, a cooperative grid and a shared-memory opt-in, and takes what is
// accepted.
#include "waiting.h"

__global__ void k(int *x, int n) {
  for (int i = GLOBAL_INDEX; i < n; i += gridDim.x * blockDim.x)
    x[i] += i;
}

int main() {
  int n = 5000, *x = zeros<int>(n);
  void *args[] = {&x, &n};
  for (int size : {32, 16, 8}) {
    cudaLaunchAttribute a{};
    a.id = cudaLaunchAttributeClusterDimension;
    a.val.clusterDim = {unsigned(size), 1, 1};
    cudaLaunchConfig_t c{};
    c.gridDim = 32;
    c.blockDim = 64;
    c.attrs = &a;
    c.numAttrs = 1;
    printf("cluster %d %s\n", size, cudaGetErrorName(cudaLaunchKernelEx(&c, k, x, n)));
    cudaGetLastError();
  }
  for (int grid : {100000, 16}) {
    printf("grid %d %s\n", grid,
           cudaGetErrorName(cudaLaunchCooperativeKernel((void *)k, grid, 256, args)));
    cudaGetLastError();
  }
  for (int kib : {300, 200, 16, 200}) {
    cudaError_t e = cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, kib << 10);
    cudaGetLastError();
    printf("%d KiB %s %s\n", kib, cudaGetErrorName(e),
           cudaGetErrorName(cudaLaunchKernel((void *)k, 4, 128, args, 100 << 10)));
    cudaGetLastError();
  }
  printHash("x", x, n * 4);
  release(x);
}
