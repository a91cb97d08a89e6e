// RUN: %compile
// RUN: %unchanged 1 0 %t
// A strided-batch kernel is run on two separate matrices; the batch stride is their distance in
// rows of 64 floats.
#include "programs.h"

__global__ void scale(float *a, long long strideRows, float f) {
  a[(blockIdx.y * strideRows + blockIdx.x) * 64 + threadIdx.x] *= f;
}

int main() {
  const int rows = 100;
  float *a = varied<float>(rows * 64), *b = varied<float>(rows * 64);
  // cudaMalloc aligns to 256 bytes, so the distance is a whole number of rows.
  scale<<<dim3(rows, 2), 64>>>(a, ((intptr_t)b - (intptr_t)a) / 256, 3.f);
  CHECK(cudaGetLastError());
  printHash("a", a, rows * 256);
  printHash("b", b, rows * 256);
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
}
