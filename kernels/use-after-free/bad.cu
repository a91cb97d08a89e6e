// The download comes after the free.
#include "../check.h"

int main() {
  int sum = 1;
  int *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof sum));
  CHECK(cudaMemset(device, 0, sizeof sum));
  CHECK(cudaFree(device));
  CHECK(cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost)); // expect: use-after-free
  return sum;
}
