// The float4 is stored at a multiple of its size.
#include "../check.h"

__global__ void clear(float *values) {
  reinterpret_cast<float4 *>(values)[threadIdx.x] = make_float4(0, 0, 0, 0);
}

int main() {
  float *values = nullptr;
  CHECK(cudaMalloc(&values, 256 * sizeof(float)));
  clear<<<1, 32>>>(values + 4);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(values));
}
