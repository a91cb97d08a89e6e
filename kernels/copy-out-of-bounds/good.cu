// The buffer has room for the whole upload.
#include "../check.h"

int main() {
  static float edges[101];
  float *device = nullptr;
  CHECK(cudaMalloc(&device, 101 * sizeof(float)));
  CHECK(cudaMemcpy(device, edges, sizeof edges, cudaMemcpyHostToDevice));
  CHECK(cudaFree(device));
}
