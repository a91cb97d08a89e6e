// REQUIRES: alone
// RUN: %compile
// RUN: %unchanged 1 0 %t
// A unit test's leak check: the free memory is the same before and after a test, once its kernel is
// loaded.
#include "programs.h"

__global__ void warm() {}

__global__ void fill(float **rows) { rows[blockIdx.x][threadIdx.x] = GLOBAL_INDEX; }

int main() {
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, fill));
  warm<<<1, 1>>>();
  CHECK(cudaGetLastError());
  float *once = varied<float>(100);
  printHash("once", once, 400);
  CHECK(cudaFree(once));
  size_t before, after, total;
  CHECK(cudaMemGetInfo(&before, &total));
  float *rows[4], **table = zeros<float *>(4);
  for (auto &r : rows)
    r = zeros<float>(256);
  CHECK(cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice));
  fill<<<4, 256>>>(table);
  CHECK(cudaGetLastError());
  for (auto r : rows) {
    printHash("row", r, 1024);
    CHECK(cudaFree(r));
  }
  CHECK(cudaFree(table));
  CHECK(cudaMemGetInfo(&after, &total));
  printf("leaked %d\n", after < before);
}
