// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// Each stream has its own slot of one __constant__ array.
__constant__ int slots[8][1024];
__global__ void use(int slot, int *o) { o[threadIdx.x] = slots[slot][threadIdx.x * 32]; }
int main() {
  const int rounds = 300;
  int *h = pinned<int>(rounds * 1024), *o = dev<int>(rounds * 8 * 32);
  for (int i = 0; i < rounds * 1024; ++i)
    h[i] = i / 1024 + 1;
  cudaStream_t s[8];
  for (auto &x : s)
    x = stream();
  for (int r = 0; r < rounds; ++r)
    for (int k = 0; k < 8; ++k) {
      CHECK(cudaMemcpyToSymbolAsync(slots, h + r * 1024, 4096, k * 4096, cudaMemcpyHostToDevice,
                                    s[k]));
      use<<<1, 32, 0, s[k]>>>(k, o + (r * 8 + k) * 32);
    }
  auto v = get(o, rounds * 8 * 32);
  for (size_t i = 0; i < v.size(); ++i)
    WANT(v[i] == int(i / 256 + 1));
  for (auto x : s)
    drop(x);
  drop(o);
  CHECK(cudaFreeHost(h));
}
