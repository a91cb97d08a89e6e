// The upload is longer than the buffer.
#include "../check.h"

int main() {
  static float edges[101];
  float *device = nullptr;
  CHECK(cudaMalloc(&device, 100 * sizeof(float)));
  CHECK(cudaMemcpy(device, edges, sizeof edges, cudaMemcpyHostToDevice)); // expect: copy-out-of-bounds
  CHECK(cudaFree(device));
}
