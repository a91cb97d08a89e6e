// A count of elements uploads a quarter of one buffer, and the other's empty half is downloaded.
#include "../deep.h"

__global__ void total(const int *cells) { atomicAdd(&result, cells[threadIdx.x]); }

int main() {
  int host[kLength] = {};
  int *cells = nullptr;
  int *half = nullptr;
  CHECK(cudaMalloc(&cells, sizeof host));
  CHECK(cudaMalloc(&half, sizeof host));
  CHECK(cudaMemcpy(cells, host, kLength, cudaMemcpyHostToDevice));
  total<<<1, kLength>>>(cells); // run: uninitialized-read
  CHECK(cudaMemcpy(half, host, sizeof host / 2, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(host, half + kLength / 2, sizeof host / 2, cudaMemcpyDeviceToHost)); // run: uninitialized-read
  return finish() != kLength;
}
