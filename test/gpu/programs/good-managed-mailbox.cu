// RUN: %compile
// RUN: %unchanged 2 0 %t
#include "programs.h"

// The host fills odd elements while a kernel fills even ones; a flag is reached through a symbol.
#include <atomic>
#include <chrono>
__device__ volatile int *doorbell;
__global__ void even(int *p) { p[2 * threadIdx.x] = 1; }
__global__ void ringBell() {
  __threadfence_system();
  *doorbell = 1;
}
int main() {
  int *m, *bell = pinned<int>(4096), *h = pinned<int>(4096);
  CHECK(cudaMallocManaged(&m, 2048 * 4));
  CHECK(cudaMemcpyToSymbol(doorbell, &bell, sizeof bell));
  CHECK(cudaDeviceSynchronize());
  auto s = stream();
  even<<<1, 1024, 0, s>>>(m);
  for (int i = 0; i < 1024; ++i)
    m[2 * i + 1] = 2;
  CHECK(cudaStreamSynchronize(s));
  for (int i = 0; i < 2048; ++i)
    WANT(m[i] == 1 + i % 2);
  even<<<1, 1024, 0, s>>>(h);
  ringBell<<<1, 1, 0, s>>>();
  auto end = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  while (!*(volatile int *)bell)
    WANT(std::chrono::steady_clock::now() < end);
  std::atomic_thread_fence(std::memory_order_acquire);
  WANT(h[0] == 1 && h[2046] == 1);
  CHECK(cudaStreamSynchronize(s));
  release(s, m);
  CHECK(cudaFreeHost(bell));
  CHECK(cudaFreeHost(h));
}
