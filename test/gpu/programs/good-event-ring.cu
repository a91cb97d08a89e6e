// RUN: %compile
// RUN: %unchanged 0 0 %t
// A ring of 4 staging slots; a slot's event is waited for before use, and all at the end. The job
// has only 3 items.
#include "programs.h"

int main() {
  cudaEvent_t e[4];
  char *h;
  CHECK(cudaMallocHost(&h, 4 * 4096));
  char *d = zeros<char>(3 * 4096);
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  for (auto &x : e)
    CHECK(cudaEventCreate(&x));
  for (int i = 0; i < 3; i++) {
    CHECK(cudaEventSynchronize(e[i % 4]));
    memset(h + i % 4 * 4096, i, 4096);
    CHECK(cudaMemcpyAsync(d + i * 4096, h + i % 4 * 4096, 4096, cudaMemcpyHostToDevice, s));
    CHECK(cudaEventRecord(e[i % 4], s));
  }
  for (auto x : e) {
    CHECK(cudaEventSynchronize(x));
    CHECK(cudaEventDestroy(x));
  }
  printHash("d", d, 3 * 4096);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(d));
  CHECK(cudaFreeHost(h));
}
