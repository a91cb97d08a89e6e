// RUN: %compile
// RUN: %unchanged 1 0 %t
// Process-lifetime chunks are handed to a kernel that files them in a __device__ table, their only
// owner.
#include "programs.h"
__device__ int *chunks[32];

__global__ void adopt(int slot, int *chunk) {
  chunk[threadIdx.x] = slot + threadIdx.x;
  if (!threadIdx.x)
    chunks[slot] = chunk;
}

__global__ void total(int *y) {
  int s = 0;
  for (int *c : chunks)
    s += c[threadIdx.x];
  y[threadIdx.x] = s;
}

int main() {
  for (volatile int i = 0; i < 32; i++) {
    int *p;
    CHECK(cudaMalloc(&p, 1024));
    adopt<<<1, 256>>>(i, p);
    CHECK(cudaGetLastError());
  }
  int *y = zeros<int>(256);
  total<<<1, 256>>>(y);
  CHECK(cudaGetLastError());
  printHash("y", y, 1024);
  CHECK(cudaFree(y));
}
