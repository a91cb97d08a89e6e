// REQUIRES: sm_90
// RUN: %compile
// RUN: %unchanged 1 0 %t
// A multi-tensor kernel takes 200 buffers in one __grid_constant__ argument, and a full 64 KiB
// __constant__ table.
#include "programs.h"

struct Batch {
  float *p[200];
  int n[200];
  float bias[7000];
};

__constant__ float table[16384];

__device__ __noinline__ float biasOf(const Batch &b, int i) { return b.bias[i * 31 % 7000]; }

__global__ void apply(const __grid_constant__ Batch b) {
  for (int i = threadIdx.x; i < b.n[blockIdx.x]; i += blockDim.x)
    b.p[blockIdx.x][i] += biasOf(b, i);
}

__global__ void lookUp(float *y, int n) {
  if (GLOBAL_INDEX < n)
    y[GLOBAL_INDEX] += table[16383 - GLOBAL_INDEX];
}

int main() {
  static Batch b;
  std::vector<float> t(16384);
  for (int i = 0; i < 16384; i++)
    t[i] = b.bias[i % 7000] = i * .5f;
  CHECK(cudaMemcpyToSymbol(table, t.data(), sizeof table));
  for (int i = 0; i < 200; i++)
    b.p[i] = zeros<float>(b.n[i] = 1 + i * 13);
  apply<<<200, 128>>>(b);
  CHECK(cudaGetLastError());
  lookUp<<<16, 256>>>(b.p[199], b.n[199]);
  CHECK(cudaGetLastError());
  for (int i = 0; i < 200; i++) {
    if (i % 33 == 1)
      printHash("p", b.p[i], b.n[i] * 4);
    CHECK(cudaFree(b.p[i]));
  }
}
