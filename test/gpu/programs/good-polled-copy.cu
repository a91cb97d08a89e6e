// RUN: %compile
// RUN: %unchanged 0 0 %t
// The host learns that a download is done by polling a volatile word that a later copy in the same
// stream sets.
#include "programs.h"

int main() {
  int *h;
  CHECK(cudaMallocHost(&h, 8192));
  memset(h, 0, 8192);
  volatile int *done = h + 1024;
  int *d = varied<int>(1024), *one = zeros<int>(1);
  CHECK(cudaMemset(one, 1, 4));
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  CHECK(cudaMemcpyAsync(h, d, 4096, cudaMemcpyDeviceToHost, s));
  CHECK(cudaMemcpyAsync((int *)done, one, 4, cudaMemcpyDeviceToHost, s));
  for (long i = 0; !*done && i < 4000000000; i++)
    ;
  printf("%d\n", h[9]);
  CHECK(cudaStreamSynchronize(s));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  CHECK(cudaFree(d));
  CHECK(cudaFree(one));
}
