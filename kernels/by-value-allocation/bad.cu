// The helper allocates into its own copy of the pointer.
#include "../check.h"

static void reserve(float *buffer, int count) {
  CHECK(cudaMalloc(&buffer, count * sizeof(float))); // expect: by-value-allocation
}

int main() {
  float *samples = nullptr;
  reserve(samples, 256);
  CHECK(cudaFree(samples));
}
