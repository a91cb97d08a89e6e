// RUN: %compile
// RUN: %unchanged 1 0 %t
// Process-lifetime layers are kept in a pinned table and a __constant__ one. The service thread
// ends the process with exit(0).
#include "waiting.h"
__constant__ float *layers[8];
float **table;

__attribute__((noinline)) float *layer() {
  float *p;
  CHECK(cudaMalloc(&p, 4000));
  CHECK(cudaMemset(p, 0, 4000));
  return p;
}

__global__ void k(float **t) {
  layers[blockIdx.x][threadIdx.x] += 1;
  t[blockIdx.x][threadIdx.x] += 2;
}

int main() {
  table = pinned<float *>(8);
  for (int i = 0; i < 8; i++)
    table[i] = layer();
  for (int i = 0; i < 8; i++) {
    float *p = layer();
    CHECK(cudaMemcpyToSymbol(layers, &p, 8, i * 8));
  }
  std::thread([] {
    k<<<8, 1000>>>(table);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    printHash("first", table[0], 4000);
    exit(0);
  }).join();
}
