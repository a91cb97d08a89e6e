// The total is cleared first.
#include "../check.h"

__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  int *total = nullptr;
  CHECK(cudaMalloc(&total, sizeof(int)));
  CHECK(cudaMemset(total, 0, sizeof(int)));
  count<<<1, 32>>>(total);
  CHECK(cudaGetLastError());
  int result = 0;
  CHECK(cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(total));
  return result != 32;
}
