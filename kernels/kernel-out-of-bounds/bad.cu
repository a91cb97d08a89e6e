// The bounds test lets one thread too many through.
#include "../check.h"

__global__ void number(int *slots, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index <= count)
    slots[index] = index;
}

int main() {
  const int count = 100;
  int *slots = nullptr;
  CHECK(cudaMalloc(&slots, count * sizeof(int)));
  number<<<2, 64>>>(slots, count); // expect: kernel-out-of-bounds
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(slots));
}
