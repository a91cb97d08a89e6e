// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// Two contexts on one device run the same kernel with their own __constant__, ordered by an event,
// and share portable pinned memory.
#include "waiting.h"
#include <cuda.h>
__constant__ int bias;

__global__ void k(int *x) { x[GLOBAL_INDEX] = x[GLOBAL_INDEX] * 2 + bias; }

int main() {
  CHECK(cuInit(0));
  CUcontext c[2];
  int *d[2], *h;
  cudaStream_t s[2];
  cudaEvent_t e;
  for (int i = 0; i < 2; i++) {
    CHECK(cuCtxCreate(&c[i], nullptr, 0, 0));
    d[i] = dev<int>(4096);
    s[i] = stream();
    int b = i + 5;
    CHECK(cudaMemcpyToSymbol(bias, &b, 4));
    CHECK(cudaDeviceSynchronize());
    CHECK(cuCtxPopCurrent(nullptr));
  }
  CHECK(cuCtxSetCurrent(c[0]));
  CHECK(cudaHostAlloc(&h, 16384, cudaHostAllocPortable));
  CHECK(cudaEventCreate(&e));
  for (int i = 0; i < 4096; i++)
    h[i] = i;
  for (int i = 0; i < 2; i++) {
    CHECK(cuCtxSetCurrent(c[i]));
    if (i)
      CHECK(cudaStreamWaitEvent(s[1], e));
    CHECK(cudaMemcpyAsync(d[i], h, 16384, cudaMemcpyDefault, s[i]));
    k<<<16, 256, 0, s[i]>>>(d[i]);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(h, d[i], 16384, cudaMemcpyDefault, s[i]));
    if (!i)
      CHECK(cudaEventRecord(e, s[0]));
  }
  CHECK(cuCtxSynchronize());
  show("h", h, 16384);
  for (int i : {1, 0}) {
    CHECK(cuCtxSetCurrent(c[i]));
    release(d[i]);
    CHECK(cudaStreamDestroy(s[i]));
    if (!i) {
      CHECK(cudaEventDestroy(e));
      CHECK(cudaFreeHost(h));
    }
    CHECK(cuCtxDestroy(c[i]));
  }
}
