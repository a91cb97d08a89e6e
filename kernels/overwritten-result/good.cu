// The copy after the kernel downloads its result.
#include "../check.h"

__global__ void square(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int squares[32] = {};
  int *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof squares));
  square<<<1, 32>>>(device);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(squares, device, sizeof squares, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));
  return squares[5] != 25;
}
