// A float4 is stored one float into the buffer.
#include "../check.h"

__global__ void clear(float *values) {
  reinterpret_cast<float4 *>(values)[threadIdx.x] = make_float4(0, 0, 0, 0);
}

int main() {
  float *values = nullptr;
  CHECK(cudaMalloc(&values, 256 * sizeof(float)));
  clear<<<1, 32>>>(values + 1); // expect: misaligned-access
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(values));
}
