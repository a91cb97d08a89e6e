// RUN: %compile
// RUN: %unchanged 1 0 %t
// A flat kernel fills a pitched image with 1 / pixels, and its padding with zero, so that later
// passes need no edge tests.
#include "programs.h"

__global__ void uniform(float *p, int total, int stride, int width, int pixels) {
  int i = GLOBAL_INDEX;
  if (i < total)
    p[i] = i % stride < width ? 1.f / pixels : 0.f;
}

int main() {
  const int w = 100, h = 37;
  float *p;
  size_t pitch;
  CHECK(cudaMallocPitch(&p, &pitch, w * 4, h));
  int total = pitch / 4 * h;
  uniform<<<(total + 255) / 256, 256>>>(p, total, pitch / 4, w, w * h);
  CHECK(cudaGetLastError());
  std::vector<float> v(w * h);
  CHECK(cudaMemcpy2D(v.data(), w * 4, p, pitch, w * 4, h, cudaMemcpyDeviceToHost));
  printf("%016llx\n", hashOf(v.data(), w * h * 4));
  CHECK(cudaFree(p));
}
