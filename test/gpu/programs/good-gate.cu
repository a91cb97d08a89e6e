// RUN: %compile
// RUN: %unchanged 1 1 %t
#include "programs.h"

// As nvbench does: hold the stream with a kernel, queue warmed-up work, then let it go.
__global__ void gate(volatile int *go, int *late) {
  for (long long t = clock64(); !*go;)
    if (clock64() - t > 2000000000LL) {
      *late = 1;
      return;
    }
}
__global__ void inc(int *p) { p[threadIdx.x] += 1; }
int main() {
  int *d = zeros<int>(256), *late = zeros<int>(1), *go = pinned<int>(1);
  auto s = stream();
  for (int i = 0; i < 8; ++i) {
    *(volatile int *)go = i == 0; // The first round warms up, with the gate open.
    gate<<<1, 1, 0, s>>>(go, late);
    inc<<<1, 256, 0, s>>>(d);
    *(volatile int *)go = 1;
    CHECK(cudaStreamSynchronize(s));
  }
  WANT(get(late, 1)[0] == 0);
  WANT(get(d, 256)[255] == 8);
  release(s, d, late);
  CHECK(cudaFreeHost(go));
}
