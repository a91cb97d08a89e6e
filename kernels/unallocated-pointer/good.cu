// The buffer is allocated before the upload.
#include "../check.h"

int main() {
  const int scores[4] = {3, 1, 4, 1};
  int *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof scores));
  CHECK(cudaMemcpy(device, scores, sizeof scores, cudaMemcpyHostToDevice));
  CHECK(cudaFree(device));
}
