// RUN: %compile
// RUN: %unchanged 1 0 %t
// A warm-up launch and download run before the input is uploaded. Their results are overwritten and
// never looked at.
#include "programs.h"

__global__ void twice(const float *x, float *y) { y[GLOBAL_INDEX] = 2 * x[GLOBAL_INDEX]; }

int main() {
  const int n = 4096;
  float *x, *y;
  std::vector<float> h(n);
  CHECK(cudaMalloc(&x, n * 4));
  CHECK(cudaMalloc(&y, n * 4));
  CHECK(cudaMemcpy(h.data(), y, n * 4, cudaMemcpyDeviceToHost));
  twice<<<n / 256, 256>>>(x, y);
  CHECK(cudaGetLastError());
  for (int i = 0; i < n; i++)
    h[i] = i;
  CHECK(cudaMemcpy(x, h.data(), n * 4, cudaMemcpyHostToDevice));
  twice<<<n / 256, 256>>>(x, y);
  CHECK(cudaGetLastError());
  printHash("y", y, n * 4);
  CHECK(cudaFree(x));
  CHECK(cudaFree(y));
}
