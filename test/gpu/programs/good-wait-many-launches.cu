// RUN: %compile
// RUN: %unchanged 1 2 %t
// A monitor kernel stays resident through 600 solver steps and a first launch of the final kernel.
#include "gate.h"

__global__ void step(int *x) { x[GLOBAL_INDEX] += 1; }

__global__ void finish(int *x) { x[GLOBAL_INDEX] *= GLOBAL_INDEX; }

int main() {
  Gate *g = newGate();
  int *x = zeros<int>(1024);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream(), monitor = stream();
  for (int i = 0; i < 100; i++)
    step<<<4, 256, 0, s>>>(x);
  CHECK(cudaStreamSynchronize(s));
  waitAt<<<1, 1, 0, monitor>>>(g);
  CHECK(cudaGetLastError());
  awaitEntry(g);
  for (int i = 0; i < 600; i++)
    step<<<4, 256, 0, s>>>(x);
  finish<<<4, 256, 0, s>>>(x);
  CHECK(cudaGetLastError());
  openGate(g);
  printHash("x", x, 4096);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaStreamDestroy(monitor));
  CHECK(cudaFree(x));
}
