// The download is marked as an upload.
#include "../check.h"

int main() {
  int totals[16];
  int *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof totals));
  CHECK(cudaMemset(device, 0, sizeof totals));
  CHECK(cudaMemcpy(totals, device, sizeof totals, cudaMemcpyHostToDevice)); // expect: copy-direction
  CHECK(cudaFree(device));
  return totals[15];
}
