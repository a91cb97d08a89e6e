// The product wraps round in an int before it becomes a size_t.
#include "../check.h"

int main() {
  int side = 1300;
  char *volume = nullptr;
  CHECK(cudaMalloc(&volume, side * side * side)); // expect: size-overflow
  CHECK(cudaFree(volume));
}
