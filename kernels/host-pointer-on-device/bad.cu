// The kernel is given memory from malloc.
#include "../check.h"

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }

int main() {
  int *slots = static_cast<int *>(std::malloc(32 * sizeof(int)));
  number<<<1, 32>>>(slots); // expect: host-pointer-on-device
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  const bool right = slots[31] == 31;
  std::free(slots);
  return !right;
}
