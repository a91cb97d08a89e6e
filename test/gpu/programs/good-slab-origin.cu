// RUN: %compile
// RUN: %unchanged 1 0 %t
// Each slab of a grid has its own allocation, and a kernel indexes it globally through a pointer
// moved back by the slab's start.
#include "programs.h"
constexpr size_t kSlab = 1 << 19;

template <int Slab> __global__ void init(float *global) {
  size_t i = Slab * kSlab + GLOBAL_INDEX;
  global[i] = i % 1000;
}

template <int Slab> void run(float *slab) {
  init<Slab><<<kSlab / 256, 256>>>((float *)((uintptr_t)slab - Slab * kSlab * 4));
  CHECK(cudaGetLastError());
}

int main() {
  float *s[4];
  for (auto &p : s)
    CHECK(cudaMalloc(&p, kSlab * 4));
  run<0>(s[0]);
  run<1>(s[1]);
  run<2>(s[2]);
  run<3>(s[3]);
  for (auto p : s)
    printHash("slab", p, kSlab * 4);
  for (auto p : s)
    CHECK(cudaFree(p));
}
