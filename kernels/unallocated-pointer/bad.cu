// The upload comes before any allocation.
#include "../check.h"

int main() {
  const int scores[4] = {3, 1, 4, 1};
  int *device = nullptr;
  CHECK(cudaMemcpy(device, scores, sizeof scores, cudaMemcpyHostToDevice)); // expect: unallocated-pointer
  CHECK(cudaFree(device));
}
