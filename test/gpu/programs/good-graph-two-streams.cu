// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// CUDA orders each launch of an executable graph behind its previous launches.
__global__ void inc(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
int main() {
  int *d = zeros<int>(4096);
  auto a = stream(), b = stream();
  auto g = capture(a, [&] { inc<<<16, 256, 0, a>>>(d); });
  auto x = instantiate(g);
  for (int i = 0; i < 6; ++i)
    CHECK(cudaGraphLaunch(x, i % 2 ? a : b));
  for (int v : get(d, 4096))
    WANT(v == 6);
  release(x, g, a, b, d);
}
