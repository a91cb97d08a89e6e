// RUN: %compile
// RUN: %unchanged 1 0 %t
// Four threads each attach a managed buffer to their own stream, run kernels on it, wait for an
// event, and pass it through a pipe.
#include "waiting.h"

__global__ void k(int *x, int v) { x[GLOBAL_INDEX] = GLOBAL_INDEX * v; }

int main() {
  unsigned long long result[4];
  std::vector<std::thread> pool;
  CHECK(cudaFree(0));
  for (int t = 0; t < 4; t++)
    pool.emplace_back([&, t] {
      cudaStream_t s = stream();
      cudaEvent_t e;
      int *m, p[2], copy[1024];
      CHECK(pipe(p));
      CHECK(cudaEventCreateWithFlags(&e, cudaEventBlockingSync));
      CHECK(cudaMallocManaged(&m, 12000, cudaMemAttachHost));
      CHECK(cudaStreamAttachMemAsync(s, m));
      for (int r = 0; r < 3; r++) {
        k<<<12, 250, 0, s>>>(m, t + r);
        CHECK(cudaGetLastError());
        CHECK(cudaEventRecord(e, s));
        CHECK(cudaEventSynchronize(e));
        CHECK(cudaStreamSynchronize(s));
        result[t] = hashOf(m, 12000);
        CHECK(write(p[1], m + 1024, 4096) != 4096);
        CHECK(read(p[0], copy, 4096) != 4096);
        result[t] ^= hashOf(copy, 4096);
      }
      close(p[0]);
      close(p[1]);
      release(m);
      CHECK(cudaEventDestroy(e));
      CHECK(cudaStreamDestroy(s));
    });
  for (auto &t : pool)
    t.join();
  show("all", result, sizeof result);
}
