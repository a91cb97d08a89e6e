// cudaMemset repeats a byte, so the distances do not become 1000.
#include "../check.h"

int main() {
  int *distances = nullptr;
  CHECK(cudaMalloc(&distances, 32 * sizeof(int)));
  CHECK(cudaMemset(distances, 1000, 32 * sizeof(int))); // expect: memset-value
  int first = 0;
  CHECK(cudaMemcpy(&first, distances, sizeof first, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(distances));
  return first != 1000;
}
