// The address is kept in an integer as wide as a pointer.
#include "../check.h"

#include <cstdint>

int main() {
  void *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, 64));
  const std::uintptr_t token = reinterpret_cast<std::uintptr_t>(buffer);
  CHECK(cudaMemset(reinterpret_cast<void *>(token), 0, 64));
  CHECK(cudaFree(buffer));
}
