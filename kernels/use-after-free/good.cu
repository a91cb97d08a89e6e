// The free comes after the download.
#include "../check.h"

int main() {
  int sum = 1;
  int *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof sum));
  CHECK(cudaMemset(device, 0, sizeof sum));
  CHECK(cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));
  return sum;
}
