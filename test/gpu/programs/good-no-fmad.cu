// RUN: %compile -fmad=false
// RUN: %unchanged 1 0 %t
// Half arithmetic built with -fmad=false must not be fused.
#include "programs.h"

#include <cstdio>
#include <cuda_fp16.h>

__global__ void k(__half *p) { p[3] = p[0] * p[1] + p[2]; }

int main() {
  // (1+2^-10)^2 rounds to 1+2^-9, so the sum is 0; fused, it is 2^-20.
  unsigned short h[4] = {0x3c01, 0x3c01, 0xbc02, 0xffff};
  __half *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  k<<<1, 1>>>(d);
  if (cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost) != cudaSuccess)
    return 4;
  cudaFree(d);
  std::printf("result bits %#x (want 0)\n", h[3]);
  return h[3] == 0 ? 0 : 3;
}
