// The reset has already released the buffer.
#include "../check.h"

int main() {
  char *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, 64));
  CHECK(cudaDeviceReset());
  CHECK(cudaMemset(buffer, 0, 64)); // expect: use-after-teardown
}
