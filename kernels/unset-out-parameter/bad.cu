// The helper allocates into a local, and never hands it over.
#include "../check.h"

static void reserve(float **out, int count) {
  float *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, count * sizeof(float))); // expect: leak
}

int main() {
  float *samples = nullptr;
  reserve(&samples, 256);
  CHECK(cudaMemset(samples, 0, 256 * sizeof(float))); // expect: unset-out-parameter
  CHECK(cudaFree(samples));
}
