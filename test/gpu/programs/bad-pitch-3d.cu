// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [pitch-misuse]
#include "programs.h"

__global__ void fill(cudaPitchedPtr v, int w, int h) {
  float *row = (float *)v.ptr + (blockIdx.y * h + blockIdx.x) * w; // The fault.
  for (int x = threadIdx.x; x < w; x += blockDim.x)
    row[x] = 1;
}
int main() {
  cudaPitchedPtr v;
  CHECK(cudaMalloc3D(&v, make_cudaExtent(50 * 4, 9, 4)));
  CHECK(cudaMemset3D(v, 0, make_cudaExtent(50 * 4, 9, 4)));
  fill<<<dim3(9, 4), 32>>>(v, 50, 9);
  CHECK(cudaDeviceSynchronize());
  drop(v.ptr);
}
