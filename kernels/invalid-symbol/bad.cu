// The symbol is named by a string.
#include "../check.h"

__constant__ float weights[3];

int main() {
  const float blur[3] = {0.25f, 0.5f, 0.25f};
  CHECK(cudaMemcpyToSymbol("weights", blur, sizeof blur)); // expect: invalid-symbol
}
