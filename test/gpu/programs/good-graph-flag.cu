// RUN: %compile
// RUN: %unchanged 2 0 %t
#include "programs.h"

// A graph computes, downloads, and then raises a flag that the host polls.
#include <atomic>
#include <chrono>
__global__ void fill(int *p) { p[threadIdx.x] = threadIdx.x; }
__global__ void raiseFlag(volatile int *f) {
  __threadfence_system();
  *f = 1;
}
int main() {
  int *d = dev<int>(1024), *h = pinned<int>(4096), *flag = pinned<int>(4096);
  auto s = stream();
  auto g = capture(s, [&] {
    fill<<<1, 1024, 0, s>>>(d);
    CHECK(cudaMemcpyAsync(h, d, 4096, cudaMemcpyDeviceToHost, s));
    raiseFlag<<<1, 1, 0, s>>>(flag);
  });
  auto x = instantiate(g);
  CHECK(cudaGraphLaunch(x, s));
  auto end = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  while (!*(volatile int *)flag)
    WANT(std::chrono::steady_clock::now() < end);
  std::atomic_thread_fence(std::memory_order_acquire);
  for (int i = 0; i < 1024; ++i)
    WANT(h[i] == i);
  CHECK(cudaStreamSynchronize(s));
  release(x, g, s, d);
  CHECK(cudaFreeHost(h));
  CHECK(cudaFreeHost(flag));
}
