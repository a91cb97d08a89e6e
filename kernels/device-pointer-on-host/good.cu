// The host downloads the result first.
#include "../check.h"

int main() {
  int *count = nullptr;
  CHECK(cudaMalloc(&count, sizeof(int)));
  CHECK(cudaMemset(count, 0, sizeof(int)));
  int result = 1;
  CHECK(cudaMemcpy(&result, count, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(count));
  return result;
}
