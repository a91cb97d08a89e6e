// The copy after the kernel uploads, where a download was meant.
#include "../check.h"

__global__ void square(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int squares[32] = {};
  int *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof squares));
  square<<<1, 32>>>(device);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(device, squares, sizeof squares, cudaMemcpyHostToDevice)); // expect: overwritten-result
  CHECK(cudaFree(device));
  return squares[5] != 25;
}
