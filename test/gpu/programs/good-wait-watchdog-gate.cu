// RUN: %compile
// RUN: %unchanged 1 1 %t
// With one hardware queue, a gate kernel whose watchdog is one second holds a stream while the host
// queues timed work, as nvbench does.
#include "waiting.h"

__global__ void gate(volatile int *f) {
  unsigned long long t = nanos();
  while (!f[0])
    if (nanos() - t > 1000000000ull) {
      f[1] = 1;
      return;
    }
}

__global__ void work(int *x) { x[GLOBAL_INDEX] += GLOBAL_INDEX; }

int main() {
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1);
  int *f = pinned<int>(2), *x = zeros<int>(1024);
  preload(work);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  gate<<<1, 1, 0, s>>>(f);
  for (int i = 0; i < 4; i++)
    work<<<4, 256, 0, s>>>(x);
  CHECK(cudaGetLastError());
  __atomic_store_n(f, 1, __ATOMIC_RELEASE);
  CHECK(cudaStreamSynchronize(s));
  printf("watchdog %d\n", f[1]);
  printHash("x", x, 4096);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(f));
  release(x);
}
