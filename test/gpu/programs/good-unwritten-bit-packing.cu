// RUN: %compile
// RUN: %unchanged 1 0 %t
// Bytes and flag bits are set in fresh words by read-modify-write, over several launches, until
// every bit is defined.
#include "waiting.h"

__global__ void plane(unsigned *w, int shift) {
  w[GLOBAL_INDEX] = (w[GLOBAL_INDEX] & ~(255u << shift)) | ((GLOBAL_INDEX + shift) & 255) << shift;
}

__global__ void setAll(unsigned *bits) {
  atomicOr(&bits[GLOBAL_INDEX / 32], 1u << GLOBAL_INDEX % 32);
}

__global__ void first(float *acc, const float *x, int round) {
  float old = acc[GLOBAL_INDEX];
  acc[GLOBAL_INDEX] = round ? fmaxf(old, x[GLOBAL_INDEX]) : x[GLOBAL_INDEX];
}

int main() {
  unsigned *w = dev<unsigned>(256), *bits = dev<unsigned>(8);
  float *acc = dev<float>(256), *x = varied<float>(512);
  for (int s = 0; s < 32; s += 8)
    plane<<<1, 256>>>(w, s);
  setAll<<<1, 256>>>(bits);
  for (int r = 0; r < 2; r++)
    first<<<1, 256>>>(acc, x + 256 * r, r);
  CHECK(cudaGetLastError());
  printHash("w", w, 1024);
  printHash("bits", bits, 32);
  printHash("acc", acc, 1024);
  release(w, bits, acc, x);
}
