// REQUIRES: alone
// RUN: %compile
// RUN: %unchanged 0 1 %t 16
// Takes all but argv[1] MiB of what cudaMemGetInfo says is free, in 512 pieces, as a KV cache does;
// then launches.
#include "programs.h"

__global__ void k(char **p) { p[blockIdx.x][threadIdx.x] = threadIdx.x; }

int main(int, char **argv) {
  cudaFuncAttributes a;
  CHECK(cudaFuncGetAttributes(&a, k));
  char **t = zeros<char *>(512);
  size_t f, tot;
  CHECK(cudaMemGetInfo(&f, &tot));
  size_t chunks = (f >> 21) - atoi(argv[1]) / 2;
  std::vector<char *> v(512);
  for (int i = 0; i < 512; i++) {
    size_t n = (chunks / 512 + (i < chunks % 512)) << 21;
    cudaError_t e = cudaMalloc(&v[i], n);
    if (e) {
      printf("piece %d: %s\n", i, cudaGetErrorName(e));
      return 3;
    }
  }
  CHECK(cudaMemcpy(t, v.data(), 4096, cudaMemcpyHostToDevice));
  k<<<512, 64>>>(t);
  CHECK(cudaGetLastError());
  printHash("v", v[511], 64);
  for (auto p : v)
    CHECK(cudaFree(p));
}
