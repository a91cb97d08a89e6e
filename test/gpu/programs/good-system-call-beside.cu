// RUN: %compile
// RUN: %unchanged 0 0 %t
// Double buffer in pinned memory: fill one half with getrandom while the other is uploaded.
#include "programs.h"

#include <sys/random.h>

int main() {
  const int N = 10000;
  char *h;
  CHECK(cudaMallocHost(&h, 2 * N));
  memset(h, 0, 2 * N);
  char *d = zeros<char>(N);
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  for (int i = 0; i < 4; i++) {
    CHECK(cudaMemcpyAsync(d, h + i % 2 * N, N, cudaMemcpyHostToDevice, s));
    ssize_t r = getrandom(h + (i + 1) % 2 * N, N, 0);
    printf("%zd %s\n", r, r < 0 ? strerror(errno) : "");
    CHECK(cudaStreamSynchronize(s));
  }
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(d));
  CHECK(cudaFreeHost(h));
}
