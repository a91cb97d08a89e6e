// RUN: %compile
// RUN: %unchanged 0 0 %t
// Only the loader thread blocks signals, as thread pools do. Its pinned buffer is a different
// allocation from the one in flight.
#include "programs.h"

#include <csignal>
#include <thread>

int main() {
  float *in, *out;
  CHECK(cudaMallocHost(&in, 1024));
  CHECK(cudaMallocHost(&out, 1024));
  float *d = zeros<float>(256);
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  CHECK(cudaMemcpyAsync(out, d, 1024, cudaMemcpyDeviceToHost, s));
  std::thread([&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    for (int j = 0; j < 256; j++)
      in[j] = j;
  }).join();
  CHECK(cudaStreamSynchronize(s));
  printf("%g %g\n", in[9], out[9]);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(d));
  CHECK(cudaFreeHost(in));
  CHECK(cudaFreeHost(out));
}
