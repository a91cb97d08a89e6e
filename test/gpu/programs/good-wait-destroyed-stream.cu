// RUN: %compile
// RUN: %unchanged 1 1 %t
// A waiting kernel is launched on a scoped stream that is destroyed at once. The host queues other
// work, and then opens the gate.
#include "gate.h"

__global__ void work(int *x) { x[GLOBAL_INDEX] += GLOBAL_INDEX; }

int main() {
  Gate *g = newGate();
  int *x = zeros<int>(1024);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream(), scoped = stream();
  waitAt<<<1, 1, 0, scoped>>>(g);
  CHECK(cudaGetLastError());
  awaitEntry(g);
  CHECK(cudaStreamDestroy(scoped));
  work<<<4, 256, 0, s>>>(x);
  CHECK(cudaGetLastError());
  openGate(g);
  printHash("x", x, 4096);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(x));
}
