// The buffer is sized by its own element.
#include "../check.h"

int main() {
  double *prices = nullptr;
  CHECK(cudaMalloc(&prices, 101 * sizeof *prices));
  CHECK(cudaFree(prices));
}
