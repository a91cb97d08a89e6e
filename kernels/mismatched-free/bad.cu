// Pinned memory is released as device memory.
#include "../check.h"

int main() {
  float *staging = nullptr;
  CHECK(cudaMallocHost(&staging, 64 * sizeof(float)));
  CHECK(cudaFree(staging)); // expect: mismatched-free
}
