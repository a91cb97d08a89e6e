// RUN: %compile
// RUN: %unchanged 1 0 %t
// cudaMalloc's blocks are freed in stream order, and pool blocks with cudaFree, in a loop of odd
// sizes on two streams.
#include "waiting.h"

__global__ void k(int *x, int n, unsigned *total) {
  if (GLOBAL_INDEX < n) {
    x[GLOBAL_INDEX] = GLOBAL_INDEX + n;
    atomicAdd(total, x[GLOBAL_INDEX]);
  }
}

int main() {
  unsigned *total = zeros<unsigned>(1);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s[2] = {stream(), stream()};
  for (int r = 0; r < 100; r++) {
    int n = 37 + r % 7 * 101, *a = dev<int>(n), *b;
    cudaStream_t q = s[r & 1];
    CHECK(cudaMallocAsync(&b, n * 4, q));
    k<<<3, 256, 0, q>>>(a, n, total);
    k<<<3, 256, 0, q>>>(b, n, total);
    CHECK(cudaGetLastError());
    if (r % 3) {
      CHECK(cudaFreeAsync(a, q));
      CHECK(cudaFreeAsync(b, q));
    } else {
      CHECK(cudaStreamSynchronize(q));
      release(a, b);
    }
  }
  CHECK(cudaDeviceSynchronize());
  printHash("total", total, 4);
  for (auto q : s)
    CHECK(cudaStreamDestroy(q));
  release(total);
}
