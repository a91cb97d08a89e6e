// RUN: %compile --default-stream per-thread
// RUN: %unchanged 1 1 %t
// A service thread runs a waiting kernel on its per-thread stream, while the main thread queues its
// first kernel.
#include "gate.h"
#include <thread>

__global__ void work(int *x) { x[GLOBAL_INDEX] += GLOBAL_INDEX; }

int main() {
  Gate *g = newGate();
  int *x = zeros<int>(1024);
  CHECK(cudaDeviceSynchronize());
  std::thread service([&] {
    waitAt<<<1, 1>>>(g);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(cudaStreamPerThread));
  });
  awaitEntry(g);
  usleep(50000);
  work<<<4, 256>>>(x);
  CHECK(cudaGetLastError());
  g->open = 1;
  service.join();
  openGate(g);
  printHash("x", x, 4096);
  CHECK(cudaFree(x));
}
