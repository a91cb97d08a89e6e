// RUN: %compile
// RUN: %unchanged 1 0 %t
// A stream of 2 MiB chunks is gathered by loaded global indices, through a pointer moved back by
// the chunk's start. Old chunks are freed.
#include "waiting.h"
#include <algorithm>

__global__ void gather(const int *origin, const int *index, int *out) {
  out[GLOBAL_INDEX] += origin[index[GLOBAL_INDEX]];
}

int main() {
  const int n = 1 << 19;
  int *out = zeros<int>(256), *index = dev<int>(256), *chunk[4], h[256];
  for (auto &c : chunk)
    c = varied<int>(n);
  std::sort(chunk, chunk + 4, std::less<int *>());
  for (int c = 0; c < 4; c++) {
    for (int i = 0; i < 256; i++)
      h[i] = c * n + i * 2003;
    CHECK(cudaMemcpyAsync(index, h, sizeof h, cudaMemcpyHostToDevice));
    gather<<<1, 256>>>((const int *)((uintptr_t)chunk[c] - size_t(c) * n * 4), index, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    release(chunk[c]);
  }
  printHash("out", out, 1024);
  release(out, index);
}
