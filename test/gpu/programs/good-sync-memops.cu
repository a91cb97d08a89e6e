// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// Buffers marked SYNC_MEMOPS, one through an inner pointer, are filled and copied synchronously and
// then used on a non-blocking stream.
#include "programs.h"
#include <cuda.h>

__global__ void add(int *y, const int *x) { y[GLOBAL_INDEX] += x[GLOBAL_INDEX]; }

int main() {
  const int n = 1 << 16;
  int *source = varied<int>(n), *x, *y;
  cudaStream_t s;
  unsigned on = 1;
  CHECK(cudaMalloc(&x, n * 4));
  CHECK(cudaMalloc(&y, n * 4));
  CHECK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
  CHECK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)x));
  CHECK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)(y + 64)));
  for (int r = 0; r < 3; r++) {
    CHECK(cudaMemset2D(y, 1024, r, 1024, n / 256));
    CHECK(cudaMemcpy(x, source, n * 4, cudaMemcpyDeviceToDevice));
    add<<<n / 256, 256, 0, s>>>(y, x);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(s));
    printHash("y", y, n * 4);
  }
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(x));
  CHECK(cudaFree(y));
  CHECK(cudaFree(source));
}
