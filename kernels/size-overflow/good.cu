// The product is a size_t from its first factor on.
#include "../check.h"

int main() {
  int side = 1300;
  char *volume = nullptr;
  CHECK(cudaMalloc(&volume, static_cast<size_t>(side) * side * side));
  CHECK(cudaFree(volume));
}
