// The fill is given a count of elements.
#include "../check.h"

int main() {
  const int count = 100;
  int *bins = nullptr;
  CHECK(cudaMalloc(&bins, count * sizeof(int)));
  CHECK(cudaMemset(bins, 0, count)); // expect: size-units
  CHECK(cudaFree(bins));
}
