// RUN: %compile
// RUN: %unchanged 1 0 %t
// An allocator's unit test asks for sizes near SIZE_MAX and for none, expects refusals, and carries
// on.
#include "waiting.h"

__global__ void k(int *x) { x[GLOBAL_INDEX] = GLOBAL_INDEX; }

int main() {
  CHECK(cudaFree(0));
  for (size_t n : {SIZE_MAX, SIZE_MAX - 100, SIZE_MAX - 511, SIZE_MAX / 2, size_t(0)}) {
    void *p = nullptr;
    cudaError_t e = cudaMalloc(&p, n);
    printf("device %s %d\n", cudaGetErrorName(e), p != nullptr);
    if (!e)
      release(p);
    p = nullptr;
    e = cudaMallocHost(&p, n);
    printf("pinned %s %d\n", cudaGetErrorName(e), p != nullptr);
    if (!e && p)
      CHECK(cudaFreeHost(p));
    cudaGetLastError();
  }
  int *x = dev<int>(256);
  k<<<1, 256>>>(x);
  CHECK(cudaGetLastError());
  printHash("x", x, 1024);
  release(x);
}
