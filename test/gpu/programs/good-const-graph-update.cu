// RUN: %compile
// RUN: %unchanged 1 0 %t
// A graph updates __constant__ coefficients between two kernels; one reads them by name, one
// through a pointer.
#include "programs.h"
__constant__ float coef[8];
__constant__ short taps[4] = {1, -2, 3, -4};

__device__ __noinline__ float horner(const float *c, float x) {
  float r = 0;
  for (int i = 0; i < 8; i++)
    r = r * x + c[i];
  return r;
}

__global__ void byName(float *y) {
  y[GLOBAL_INDEX] += coef[0] + coef[3] + coef[GLOBAL_INDEX % 8] * taps[GLOBAL_INDEX % 4];
}

__global__ void byPointer(float *y) { y[GLOBAL_INDEX] += horner(coef, GLOBAL_INDEX / 256.f); }

int main() {
  float *y = zeros<float>(256), *h;
  cudaStream_t s;
  cudaGraph_t g;
  cudaGraphExec_t x;
  CHECK(cudaMallocHost(&h, 64));
  CHECK(cudaStreamCreate(&s));
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  for (int part = 0; part < 2; part++) {
    CHECK(cudaMemcpyToSymbolAsync(coef, h + 8 * part, 32, 0, cudaMemcpyHostToDevice, s));
    byName<<<2, 128, 0, s>>>(y);
    byPointer<<<2, 128, 0, s>>>(y);
  }
  CHECK(cudaStreamEndCapture(s, &g));
  CHECK(cudaGraphInstantiate(&x, g));
  for (int r = 0; r < 5; r++) {
    for (int i = 0; i < 16; i++)
      h[i] = r + i * .25f;
    CHECK(cudaGraphLaunch(x, s));
    byName<<<2, 128, 0, s>>>(y);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(s));
    printHash("y", y, 1024);
  }
  CHECK(cudaGraphExecDestroy(x));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  CHECK(cudaFree(y));
}
