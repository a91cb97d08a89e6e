// RUN: %compile
// RUN: %unchanged 1 0 %t
// Pages that are allocated one by one are named by 16-bit handles: their distance from the first,
// in 256-byte units.
#include "programs.h"

__global__ void fill(uintptr_t origin, const short *handle) {
  ((int *)(origin + (intptr_t)handle[blockIdx.x] * 256))[threadIdx.x] = GLOBAL_INDEX;
}

__global__ void fillOne(int *page, int first) { page[threadIdx.x] = first + threadIdx.x; }

int main() {
  int *page[8];
  short h[8];
  bool fits = true;
  for (int i = 0; i < 8; i++) {
    page[i] = zeros<int>(128);
    intptr_t d = ((intptr_t)page[i] - (intptr_t)page[0]) / 256;
    fits &= (h[i] = d) == d;
  }
  short *d = zeros<short>(8);
  CHECK(cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice));
  if (fits)
    fill<<<8, 128>>>((uintptr_t)page[0], d);
  else
    for (int i = 0; i < 8; i++)
      fillOne<<<1, 128>>>(page[i], i * 128);
  CHECK(cudaGetLastError());
  for (int *p : page) {
    printHash("page", p, 512);
    CHECK(cudaFree(p));
  }
  CHECK(cudaFree(d));
}
