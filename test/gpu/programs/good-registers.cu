// REQUIRES: sm_90
// RUN: %compile
// RUN: %unchanged 2 2 %t
#include "programs.h"

struct Big {
  int v[8180];
};

template <int R, int T> __global__ void __launch_bounds__(T, 1) k(const float *a, float *o, int n) {
  float r[R];
#pragma unroll
  for (int i = 0; i < R; i++)
    r[i] = a[(GLOBAL_INDEX + i * 77) % n];
  for (int t = 0; t < n / 512; t++) {
#pragma unroll
    for (int i = 0; i < R; i++)
      r[i] = fmaf(r[(i + 1) % R], .001f, a[(t + i) % n]);
  }
#pragma unroll
  for (int i = 0; i < R; i++)
    o[GLOBAL_INDEX * R + i] = r[i];
}

__global__ void big(const __grid_constant__ Big b, int *o) {
  o[threadIdx.x] = b.v[threadIdx.x * 8];
}

__global__ void sh(int *o) {
  extern __shared__ int s[];
  for (int i = threadIdx.x; i < 58112; i += 1024)
    s[i] = i;
  __syncthreads();
  int loc[50];
  for (int i = 0; i < 50; i++)
    loc[i] = s[58111 - threadIdx.x - i];
  o[threadIdx.x] = loc[o[threadIdx.x] % 50];
}

int main() {
  float *a = varied<float>(4096), *o = zeros<float>(264 * 1024 * 56);
  k<56, 1024><<<264, 1024>>>(a, o, 4096);
  CHECK(cudaGetLastError());
  printHash("a", o, 1 << 22);
  k<230, 256><<<132, 256>>>(a, o, 4096);
  CHECK(cudaGetLastError());
  printHash("b", o, 1 << 22);
  static Big b;
  for (int i = 0; i < 8180; i++)
    b.v[i] = i;
  int *x = zeros<int>(1024);
  big<<<1, 1000>>>(b, x);
  CHECK(cudaGetLastError());
  CHECK(cudaFuncSetAttribute(sh, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
  sh<<<1, 1024, 232448>>>(x);
  CHECK(cudaGetLastError());
  printHash("x", x, 4096);
}
