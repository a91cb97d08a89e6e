// The address is kept in 32 bits.
#include "../check.h"

#include <cstdint>

int main() {
  void *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, 64));
  const unsigned token = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(buffer));
  CHECK(cudaMemset(reinterpret_cast<void *>(std::uintptr_t{token}), 0, 64)); // expect: pointer-truncation
  CHECK(cudaFree(buffer));
}
