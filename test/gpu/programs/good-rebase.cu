// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// Symmetric-heap translation: mirror + (p - base), with both bases read from memory.
struct Heap {
  char *base, *mirror;
};
__global__ void put(float *data, const Heap *h) {
  float *p = data + threadIdx.x;
  *p = threadIdx.x;
  *(float *)(h->mirror + ((char *)p - h->base)) = threadIdx.x + 1.f;
}
int main() {
  float *a = zeros<float>(256), *b = zeros<float>(256);
  Heap h{(char *)a, (char *)b}, *d = dev<Heap>(1);
  CHECK(cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice));
  put<<<1, 256>>>(a, d);
  auto v = get(b, 256);
  for (int i = 0; i < 256; ++i)
    WANT(v[i] == i + 1);
  release(a, b, d);
}
