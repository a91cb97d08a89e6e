// RUN: %compile
// RUN: %unchanged 2 0 %t
#include "programs.h"

// Whole rows of a square image are cleared, given the pitch and the height. Then a 3D sub-box.
__global__ void clear(float *p, int stride, int rows) {
  for (int y = blockIdx.x; y < rows; y += gridDim.x)
    for (int x = threadIdx.x; x < stride; x += blockDim.x)
      p[y * stride + x] = 1;
}
__global__ void box(cudaPitchedPtr v, int w, int h) {
  for (int i = threadIdx.x; i < w * h; i += blockDim.x)
    ((short *)((char *)v.ptr + (blockIdx.x * v.ysize + i / w) * v.pitch))[i % w] =
        i + 1000 * blockIdx.x;
}
int main() {
  float *p;
  size_t pitch;
  std::vector<float> h(10000);
  CHECK(cudaMallocPitch(&p, &pitch, 400, 100));
  clear<<<7, 64>>>(p, pitch / 4, 100);
  CHECK(cudaMemcpy2D(h.data(), 400, p, pitch, 400, 100, cudaMemcpyDeviceToHost));
  for (float v : h)
    WANT(v == 1);
  cudaPitchedPtr v;
  CHECK(cudaMalloc3D(&v, make_cudaExtent(37 * 2, 11, 5)));
  box<<<5, 64>>>(v, 37, 11);
  std::vector<short> o(7 * 4 * 3);
  cudaMemcpy3DParms c{};
  c.srcPtr = v;
  c.srcPos = make_cudaPos(60, 7, 2);
  c.dstPtr = make_cudaPitchedPtr(o.data(), 14, 7, 4);
  c.extent = make_cudaExtent(14, 4, 3);
  c.kind = cudaMemcpyDeviceToHost;
  CHECK(cudaMemcpy3D(&c));
  WANT(o.back() == 4000 + 37 * 11 - 1);
  release(p, v.ptr);
}
