// RUN: %compile
// RUN: %unchanged 0 0 %t
// Weights live as long as the process. Their table is made read-only once it is loaded.
#include "programs.h"
#include <sys/mman.h>
float **weights;

int main() {
  weights =
      (float **)mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(weights == MAP_FAILED);
  for (volatile int i = 0; i < 20; i++)
    weights[i] = varied<float>(500 + i);
  CHECK(mprotect(weights, 4096, PROT_READ));
  printHash("layer", weights[3], 2012);
}
