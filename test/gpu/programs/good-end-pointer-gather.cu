// RUN: %compile
// RUN: %unchanged 1 0 %t
// A history buffer is read backwards from its end pointer by loaded lags, after the scratch buffers
// around it were freed.
#include "programs.h"

__global__ void gather(const float *end, const int *lag, float *y) {
  y[GLOBAL_INDEX] = *(end - lag[GLOBAL_INDEX]);
}

__global__ void lags(int *lag) { lag[GLOBAL_INDEX] = 1 + GLOBAL_INDEX * 7; }

int main() {
  const size_t n = 1 << 19;
  int *lag = zeros<int>(256);
  float *y = zeros<float>(256);
  float *before = zeros<float>(n), *history = varied<float>(n), *after = zeros<float>(n);
  CHECK(cudaFree(before));
  CHECK(cudaFree(after));
  lags<<<1, 256>>>(lag);
  gather<<<1, 256>>>(history + n, lag, y);
  CHECK(cudaGetLastError());
  printHash("y", y, 1024);
  CHECK(cudaFree(history));
  CHECK(cudaFree(lag));
  CHECK(cudaFree(y));
}
