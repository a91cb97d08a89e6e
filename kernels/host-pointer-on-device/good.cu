// The kernel is given managed memory.
#include "../check.h"

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }

int main() {
  int *slots = nullptr;
  CHECK(cudaMallocManaged(&slots, 32 * sizeof(int)));
  number<<<1, 32>>>(slots);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  const bool right = slots[31] == 31;
  CHECK(cudaFree(slots));
  return !right;
}
