// RUN: %compile
// RUN: %unchanged 1 0 %t
// Process-lifetime arenas are filled from the top down, so each is kept as its end pointer and its
// size.
#include "waiting.h"

struct Arena {
  char *top;
  size_t bytes;
};

std::vector<Arena> &arenas = *new std::vector<Arena>;

__attribute__((noinline)) void grow(size_t n) {
  char *p;
  CHECK(cudaMalloc(&p, n));
  arenas.push_back({p + n, n});
}

__global__ void k(int *top) { top[-1 - (int)threadIdx.x] = threadIdx.x; }

int main() {
  for (int i = 0; i < 12; i++)
    grow(4000);
  k<<<1, 64>>>((int *)arenas.back().top);
  CHECK(cudaGetLastError());
  printHash("top", arenas.back().top - 256, 256);
}
