// Each step releases its scratch buffer.
#include "../check.h"

static void step() {
  float *scratch = nullptr;
  CHECK(cudaMalloc(&scratch, 1024 * sizeof(float)));
  CHECK(cudaMemset(scratch, 0, 1024 * sizeof(float)));
  CHECK(cudaFree(scratch));
}

int main() {
  for (int pass = 0; pass < 10; ++pass)
    step();
}
