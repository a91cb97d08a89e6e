// The host reads the result straight from device memory.
#include "../check.h"

int main() {
  int *count = nullptr;
  CHECK(cudaMalloc(&count, sizeof(int)));
  CHECK(cudaMemset(count, 0, sizeof(int)));
  const int result = *count; // expect: device-pointer-on-host
  CHECK(cudaFree(count));
  return result;
}
