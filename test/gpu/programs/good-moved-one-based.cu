// RUN: %compile
// RUN: %unchanged 1 0 %t
// Code ported from Fortran passes each array less one element. The neighbours are a freed scratch
// buffer and a pitched image.
#include "waiting.h"

__global__ void spmv(const int *row, const int *col, const int *val, const int *x, int *y, int n) {
  int i = GLOBAL_INDEX + 1;
  if (i > n)
    return;
  int s = 0;
  for (int j = row[i]; j < row[i + 1]; j++)
    s += val[j] * x[col[j]];
  y[i] = s;
}

template <class T> T *one(T *p) { return (T *)((uintptr_t)p - sizeof(T)); }

int main() {
  const int n = 128;
  size_t pitch;
  void *image;
  int hr[n + 1], hc[2 * n];
  for (int i = 0; i <= n; i++)
    hr[i] = 2 * i + 1;
  for (int i = 0; i < 2 * n; i++)
    hc[i] = i * 5 % n + 1;
  int *scratch = zeros<int>(128), *row = dev<int>(n + 1), *col = dev<int>(2 * n),
      *val = varied<int>(2 * n);
  CHECK(cudaMallocPitch(&image, &pitch, 100, 4));
  int *x = varied<int>(n), *y = dev<int>(n);
  release(scratch);
  CHECK(cudaMemcpy(row, hr, sizeof hr, cudaMemcpyDefault));
  CHECK(cudaMemcpy(col, hc, sizeof hc, cudaMemcpyDefault));
  spmv<<<1, 128>>>(one(row), one(col), one(val), one(x), one(y), n);
  CHECK(cudaGetLastError());
  printHash("y", y, 4 * n);
  release(row, col, val, x, y, image);
}
