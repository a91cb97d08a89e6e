// RUN: %compile
// RUN: %unchanged 1 0 %t
// A pitched frame that is no longer needed is reused as the packed staging area for the result.
#include "waiting.h"

__global__ void pack(const float *in, size_t pitch, float *flat, int w) {
  flat[blockIdx.x * w + threadIdx.x] =
      ((const float *)((const char *)in + blockIdx.x * pitch))[threadIdx.x] + 1;
}

__global__ void draw(float *p, size_t pitch) {
  ((float *)((char *)p + blockIdx.x * pitch))[threadIdx.x] = GLOBAL_INDEX;
}

int main() {
  const int w = 100, h = 30;
  float *a, *b;
  size_t pitch;
  CHECK(cudaMallocPitch(&a, &pitch, w * 4, h));
  CHECK(cudaMallocPitch(&b, &pitch, w * 4, h));
  draw<<<h, w>>>(a, pitch);
  draw<<<h, w>>>(b, pitch);
  pack<<<h, w>>>(b, pitch, a, w);
  CHECK(cudaGetLastError());
  printHash("packed", a, w * h * 4);
  release(a, b);
}
