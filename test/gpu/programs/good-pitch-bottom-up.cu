// RUN: %compile
// RUN: %unchanged 1 0 %t
// A bottom-up bitmap is walked with a negative pitch, and each row is zero-filled from its width up
// to a multiple of four bytes.
#include "waiting.h"

__global__ void rows(unsigned char *last, int step, int bytes) {
  unsigned char *r = last + (int)blockIdx.x * step;
  for (int x = threadIdx.x; x < bytes; x += blockDim.x)
    r[x] = x + blockIdx.x;
  if (threadIdx.x < (-bytes & 3))
    r[bytes + threadIdx.x] = 0;
}

int main() {
  const int bytes = 3 * 101, h = 40;
  unsigned char *p;
  size_t pitch;
  std::vector<char> v(304 * h);
  CHECK(cudaMallocPitch(&p, &pitch, bytes, h));
  CHECK(pitch < 304);
  rows<<<h, 64>>>(p + (h - 1) * pitch, -(int)pitch, bytes);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy2D(v.data(), 304, p, pitch, 304, h, cudaMemcpyDefault));
  show("bmp", v.data(), v.size());
  release(p);
}
