// REQUIRES: alone
// RUN: %compile
// RUN: %unchanged 1 2 %t
// A cache takes all device memory, gives up one 64 MiB entry for a while, runs a kernel, and takes
// the entry back.
#include "programs.h"

__global__ void warm() {}

__global__ void fill(float **rows) { rows[0][threadIdx.x] = GLOBAL_INDEX; }

int main() {
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, fill));
  // Whole chunks, so that no slack is left beside them.
  float *row = zeros<float>(1 << 19), **table = zeros<float *>(1 << 18);
  void *entry, *p;
  std::vector<void *> cache;
  CHECK(cudaMemcpy(table, &row, 8, cudaMemcpyHostToDevice));
  warm<<<1, 1>>>();
  CHECK(cudaGetLastError());
  printHash("row", row, 1024);
  CHECK(cudaMalloc(&entry, 64 << 20));
  for (size_t size = 16ull << 30; size >= 2 << 20; size /= 2)
    while (cudaMalloc(&p, size) == cudaSuccess)
      cache.push_back(p);
  cudaGetLastError();
  CHECK(cudaFree(entry));
  fill<<<1, 256>>>(table);
  CHECK(cudaGetLastError());
  printHash("row", row, 1024);
  entry = nullptr;
  printf("%s\n", cudaGetErrorName(cudaMalloc(&entry, 64 << 20)));
  CHECK(cudaFree(entry));
  for (void *c : cache)
    CHECK(cudaFree(c));
  CHECK(cudaFree(row));
  CHECK(cudaFree(table));
}
