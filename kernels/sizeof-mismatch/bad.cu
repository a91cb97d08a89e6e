// A buffer of doubles is sized for floats.
#include "../check.h"

int main() {
  double *prices = nullptr;
  CHECK(cudaMalloc(&prices, 101 * sizeof(float))); // expect: sizeof-mismatch
  CHECK(cudaFree(prices));
}
