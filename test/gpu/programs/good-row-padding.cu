// RUN: %compile
// RUN: %unchanged 1 0 %t
// Four pixels for each thread; the last group runs into the row's own padding, inside the
// allocation.
#include "programs.h"

__global__ void k(unsigned char *img, size_t pitch, int w, int h) {
  int x = 4 * GLOBAL_INDEX, y = blockIdx.y;
  if (x < w && y < h)
    for (int i = 0; i < 4; i++)
      img[y * pitch + x + i] = x + i + y;
}

int main() {
  int w = 101, h = 30;
  unsigned char *p;
  size_t pitch;
  CHECK(cudaMallocPitch(&p, &pitch, w, h));
  k<<<dim3(1, h), 32>>>(p, pitch, w, h);
  CHECK(cudaGetLastError());
  std::vector<char> v(w * h);
  CHECK(cudaMemcpy2D(v.data(), w, p, pitch, w, h, cudaMemcpyDeviceToHost));
  printHash("rows", v.data(), w * h);
  CHECK(cudaFree(p));
}
