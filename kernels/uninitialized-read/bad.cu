// The kernel adds to a total that was never cleared.
#include "../check.h"

__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  int *total = nullptr;
  CHECK(cudaMalloc(&total, sizeof(int)));
  count<<<1, 32>>>(total); // expect: uninitialized-read
  CHECK(cudaGetLastError());
  int result = 0;
  CHECK(cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(total));
  return result != 32;
}
