// Nothing looks at the allocation's status.
#include "../check.h"

int main() {
  char *buffer = nullptr;
  cudaMalloc(&buffer, 64); // expect: unchecked-call
  CHECK(cudaFree(buffer));
}
