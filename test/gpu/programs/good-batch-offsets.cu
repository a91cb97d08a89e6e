// RUN: %compile
// RUN: %unchanged 1 0 %t
// A batch of separately allocated tensors, addressed as base + offsets[b].
#include "programs.h"

__global__ void fill(float *base, const long long *off, int n) {
  float *t = base + off[blockIdx.x];
  if (threadIdx.x < n)
    t[threadIdx.x] = blockIdx.x + 1;
}

int main() {
  float *t[4];
  long long o[4];
  for (int i = 0; i < 4; i++) {
    t[i] = zeros<float>(100);
    o[i] = ((intptr_t)t[i] - (intptr_t)t[0]) / 4;
  }
  long long *d = zeros<long long>(4);
  CHECK(cudaMemcpy(d, o, sizeof o, cudaMemcpyHostToDevice));
  fill<<<4, 128>>>(t[0], d, 100);
  CHECK(cudaGetLastError());
  for (int i = 0; i < 4; i++) {
    float v;
    CHECK(cudaMemcpy(&v, t[i], 4, cudaMemcpyDeviceToHost));
    printf("%g ", v);
  }
  puts("");
  for (auto p : t)
    CHECK(cudaFree(p));
  CHECK(cudaFree(d));
}
