// RUN: %compile
// RUN: %unchanged 1 0 %t
// A query downloads its count and its whole result buffer together. With no candidates its kernel
// is skipped, and no result is looked at.
#include "waiting.h"

__global__ void pick(const int *in, int n, int *count, int *out) {
  if (GLOBAL_INDEX < n && in[GLOBAL_INDEX] > 100)
    out[atomicAdd(count, 1)] = in[GLOBAL_INDEX];
}

int main() {
  int *in = varied<int>(256), *h = pinned<int>(257);
  for (int n : {256, 0, 100}) {
    int *count = zeros<int>(1), *out = dev<int>(256);
    long total = 0;
    if (n)
      pick<<<1, 256>>>(in, n, count, out);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(h, count, 4, cudaMemcpyDefault));
    CHECK(cudaMemcpyAsync(h + 1, out, 1024, cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < h[0]; i++)
      total += h[1 + i];
    printf("%d %ld\n", h[0], total);
    release(count, out);
  }
  CHECK(cudaFreeHost(h));
  release(in);
}
