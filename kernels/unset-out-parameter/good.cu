// The helper stores its allocation through the out-parameter.
#include "../check.h"

static void reserve(float **out, int count) {
  float *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, count * sizeof(float)));
  *out = buffer;
}

int main() {
  float *samples = nullptr;
  reserve(&samples, 256);
  CHECK(cudaMemset(samples, 0, 256 * sizeof(float)));
  CHECK(cudaFree(samples));
}
