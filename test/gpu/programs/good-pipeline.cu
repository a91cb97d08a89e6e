// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// Three streams and a ring of small staging slots that share pages, with a partial last chunk.
__global__ void twice(const int *in, int *out, int n) {
  int i = threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
int main() {
  const int chunk = 250, total = 20100, chunks = (total + chunk - 1) / chunk;
  int *hi = pinned<int>(3 * chunk), *ho = pinned<int>(3 * chunk), *di = dev<int>(3 * chunk),
      *dout = dev<int>(3 * chunk);
  auto up = stream(), run = stream(), down = stream();
  cudaEvent_t e, done[3];
  CHECK(cudaEventCreate(&e));
  for (auto &x : done)
    CHECK(cudaEventCreate(&x));
  auto size = [&](int c) { return c + 1 == chunks ? total - c * chunk : chunk; };
  for (int c = 0; c < chunks + 3; ++c) {
    int k = c % 3, o = k * chunk;
    if (c >= 3) {
      CHECK(cudaEventSynchronize(done[k]));
      for (int i = 0; i < size(c - 3); ++i)
        WANT(ho[o + i] == 2 * (c - 3 + i));
    }
    if (c >= chunks)
      continue;
    for (int i = 0; i < size(c); ++i)
      hi[o + i] = c + i;
    CHECK(cudaMemcpyAsync(di + o, hi + o, size(c) * 4, cudaMemcpyDefault, up));
    CHECK(cudaEventRecord(e, up));
    CHECK(cudaStreamWaitEvent(run, e));
    twice<<<1, 256, 0, run>>>(di + o, c % 2 ? ho + o : dout + o, size(c));
    CHECK(cudaEventRecord(e, run));
    CHECK(cudaStreamWaitEvent(down, e));
    if (c % 2 == 0)
      CHECK(cudaMemcpyAsync(ho + o, dout + o, size(c) * 4, cudaMemcpyDefault, down));
    CHECK(cudaEventRecord(done[k], down));
  }
  release(e, done[0], done[1], done[2], up, run, down, di, dout);
  CHECK(cudaFreeHost(hi));
  CHECK(cudaFreeHost(ho));
}
