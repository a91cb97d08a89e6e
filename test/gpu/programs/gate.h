// A kernel that waits until the host opens a gate in mapped memory, and gives up after 8 s.
#pragma once
#include "waiting.h"

struct Gate {
  volatile int open, entered, timedOut;
};

__global__ void waitAt(Gate *g) {
  g->entered = 1;
  __threadfence_system();
  const unsigned long long start = nanos();
  while (!g->open)
    if (nanos() - start > 8000000000ull) {
      g->timedOut = 1;
      return;
    }
}

// Call first: eager loading keeps a first launch from waiting for the device.
inline Gate *newGate() {
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  Gate *g;
  CHECK(cudaHostAlloc(&g, sizeof *g, cudaHostAllocMapped));
  g->open = g->entered = g->timedOut = 0;
  return g;
}

inline void awaitEntry(Gate *g) {
  for (int i = 0; i < 8000 && !g->entered; i++)
    usleep(1000);
}

inline void openGate(Gate *g) {
  g->open = 1;
  CHECK(cudaDeviceSynchronize());
  printf("timed out %d\n", g->timedOut);
  CHECK(cudaFreeHost(g));
}
