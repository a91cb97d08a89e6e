// RUN: %compile
// RUN: %unchanged 1 0 %t
// A grid-stride kernel clears a whole pitched allocation, with the launch shape that the per-pixel
// kernel uses.
#include "programs.h"

__global__ void clear(float *p, size_t n) {
  for (size_t i = GLOBAL_INDEX; i < n; i += gridDim.x * blockDim.x)
    p[i] = 0;
}

__global__ void paint(char *p, size_t pitch) {
  ((float *)(p + blockIdx.x * pitch))[threadIdx.x] += GLOBAL_INDEX;
}

int main() {
  const int w = 96, h = 50;
  float *p;
  size_t pitch;
  CHECK(cudaMallocPitch(&p, &pitch, w * 4, h));
  clear<<<h, w>>>(p, pitch / 4 * h);
  paint<<<h, w>>>((char *)p, pitch);
  CHECK(cudaGetLastError());
  std::vector<float> v(w * h);
  CHECK(cudaMemcpy2D(v.data(), w * 4, p, pitch, w * 4, h, cudaMemcpyDeviceToHost));
  printf("%016llx\n", hashOf(v.data(), w * h * 4));
  CHECK(cudaFree(p));
}
