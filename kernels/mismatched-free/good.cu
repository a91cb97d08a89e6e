// Pinned memory is released by its own function.
#include "../check.h"

int main() {
  float *staging = nullptr;
  CHECK(cudaMallocHost(&staging, 64 * sizeof(float)));
  CHECK(cudaFreeHost(staging));
}
