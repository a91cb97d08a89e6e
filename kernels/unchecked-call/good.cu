// Every status is checked.
#include "../check.h"

int main() {
  char *buffer = nullptr;
  CHECK(cudaMalloc(&buffer, 64));
  CHECK(cudaFree(buffer));
}
