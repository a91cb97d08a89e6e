// The reset comes last.
#include "../check.h"

int main() {
  char *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, 64));
  CHECK(cudaMemset(buffer, 0, 64));
  CHECK(cudaFree(buffer));
  CHECK(cudaDeviceReset());
}
