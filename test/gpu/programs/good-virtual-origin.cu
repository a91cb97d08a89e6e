// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// Tiles are indexed by global position, through a pointer moved back by the tile's start.
__global__ void tile(float *origin, size_t first, size_t n) {
  size_t i = first + blockIdx.x * 256 + threadIdx.x;
  if (i < first + n)
    origin[i] = first;
}
int main() {
  const size_t n = 1 << 19;
  float *buffer[4];
  for (auto &b : buffer)
    b = dev<float>(n);
  for (size_t t = 0; t < 12; ++t) {
    float *b = buffer[t % 4];
    tile<<<n / 256, 256>>>((float *)((uintptr_t)b - t * n * 4), t * n, n);
    WANT(get(b + n - 1, 1)[0] == t * n);
  }
  for (auto b : buffer)
    drop(b);
}
