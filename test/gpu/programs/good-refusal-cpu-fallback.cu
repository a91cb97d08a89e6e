// RUN: %compile
// RUN: %unchanged 1 0 %t
// cudaLaunchKernel returns its refusal of a tile that is too large, and the program does that size
// on the CPU.
#include "programs.h"
#include <algorithm>

__global__ void reverse(int *x, int n) {
  extern __shared__ int t[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    t[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    x[i] = t[n - 1 - i];
}

int main() {
  for (int n : {1000, 100000}) {
    int *x = varied<int>(n);
    void *args[] = {&x, &n};
    std::vector<int> v(n);
    bool ran = cudaLaunchKernel((void *)reverse, 1, 256, args, n * 4ul, 0) == cudaSuccess;
    CHECK(cudaMemcpy(v.data(), x, n * 4, cudaMemcpyDeviceToHost));
    if (!ran)
      std::reverse(v.begin(), v.end());
    printf("%s %016llx\n", ran ? "gpu" : "cpu", hashOf(v.data(), n * 4));
    CHECK(cudaFree(x));
  }
}
