// RUN: %compile
// RUN: %unchanged 1 0 %t
// Each field of an interlaced frame is stepped by twice the pitch. Its last pixel is repeated into
// the row's padding, for a filter.
#include "waiting.h"

__global__ void extend(unsigned char *field, int stride, int w, int rows) {
  int y = GLOBAL_INDEX;
  if (y < rows)
    field[y * stride + w] = field[y * stride + w - 1];
}

__global__ void blur(const unsigned char *f, int pitch, unsigned char *out, int w) {
  int x = threadIdx.x, y = blockIdx.x;
  out[y * w + x] = (f[y * pitch + x] + f[y * pitch + x + 1]) / 2;
}

int main() {
  const int w = 360, h = 64;
  unsigned char *f, *out = dev<unsigned char>(w * h);
  size_t pitch;
  std::vector<unsigned char> v(w * h);
  for (int i = 0; i < w * h; i++)
    v[i] = i * 13;
  CHECK(cudaMallocPitch(&f, &pitch, w, h));
  CHECK(pitch <= w);
  CHECK(cudaMemcpy2D(f, pitch, v.data(), w, w, h, cudaMemcpyDefault));
  for (int p = 0; p < 2; p++)
    extend<<<1, 32>>>(f + p * pitch, 2 * pitch, w, h / 2);
  blur<<<h, w>>>(f, pitch, out, w);
  CHECK(cudaGetLastError());
  printHash("out", out, w * h);
  release(f, out);
}
