// One buffer has a little padding, and the other is half filled and downloaded whole.
#include "../deep.h"

__global__ void total(const int *cells) { atomicAdd(&result, cells[threadIdx.x]); }

int main() {
  int host[kLength] = {};
  int *cells = nullptr;
  int *half = nullptr;
  CHECK(cudaMalloc(&cells, sizeof host));
  CHECK(cudaMalloc(&half, sizeof host));
  CHECK(cudaMemcpy(cells, host, sizeof host - 4, cudaMemcpyHostToDevice));
  total<<<1, kLength>>>(cells);
  CHECK(cudaMemcpy(half, host, sizeof host / 2, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(host, half, sizeof host, cudaMemcpyDeviceToHost));
  finish();
}
