// RUN: %compile
// RUN: %unchanged 1 1 %t
// Launches that read a constant are queued behind a gate, in a context with SYNC_MEMOPS.
#include "gate.h"
__constant__ float factor = 1.5f;

__global__ void scale(float *x) { x[GLOBAL_INDEX] *= factor; }

int main() {
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  CHECK(cudaSetDeviceFlags(cudaDeviceSyncMemops));
  Gate *g = newGate();
  float *x = varied<float>(4096);
  cudaStream_t s = stream();
  scale<<<16, 256, 0, s>>>(x);
  CHECK(cudaStreamSynchronize(s));
  waitAt<<<1, 1, 0, s>>>(g);
  for (int i = 0; i < 8; i++)
    scale<<<16, 256, 0, s>>>(x);
  openGate(g);
  printHash("x", x, 16384);
}
