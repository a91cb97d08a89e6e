// RUN: %compile
// RUN: %unchanged 1 0 %t
// A logger thread asks for the free memory while the main thread's resident kernel waits on its
// per-thread stream.
#include "gate.h"
#include <thread>

int main() {
  Gate *g = newGate();
  int *setup = varied<int>(5000);
  printHash("setup", setup, 20000);
  CHECK(cudaFree(setup));
  waitAt<<<1, 1, 0, cudaStreamPerThread>>>(g);
  CHECK(cudaGetLastError());
  awaitEntry(g);
  std::thread([] {
    size_t f, t;
    CHECK(cudaMemGetInfo(&f, &t));
    printf("sane %d\n", f <= t);
  }).join();
  openGate(g);
}
