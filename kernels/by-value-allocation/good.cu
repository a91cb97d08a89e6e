// The helper takes the caller's pointer by reference.
#include "../check.h"

static void reserve(float *&buffer, int count) {
  CHECK(cudaMalloc(&buffer, count * sizeof(float)));
}

int main() {
  float *samples = nullptr;
  reserve(samples, 256);
  CHECK(cudaFree(samples));
}
