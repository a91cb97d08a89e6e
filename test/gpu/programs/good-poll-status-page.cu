// RUN: %compile
// RUN: %unchanged 1 0 %t
// A page of status is downloaded after the results. The host polls its first word, and then reads
// only the results.
#include "waiting.h"

__global__ void k(int *x, int *status) {
  x[GLOBAL_INDEX] = GLOBAL_INDEX * 5;
  if (GLOBAL_INDEX == 0)
    status[0] = 1;
}

int main() {
  int *x = dev<int>(8192), *st = zeros<int>(1024), *hs = pinned<int>(1024),
      *hx = pinned<int>(8192);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  k<<<32, 256, 0, s>>>(x, st);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpyAsync(hx, x, 32768, cudaMemcpyDefault, s));
  CHECK(cudaMemcpyAsync(hs, st, 4096, cudaMemcpyDefault, s));
  until([&] { return __atomic_load_n(hs, __ATOMIC_ACQUIRE) == 1; });
  show("x", hx, 32768);
  CHECK(cudaStreamSynchronize(s));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(hs));
  CHECK(cudaFreeHost(hx));
  release(x, st);
}
