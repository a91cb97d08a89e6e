// The kernel's assertion fails, and the error comes back from an innocent copy.
#include "../check.h"

#include <cassert>

__global__ void share(int *portion, int guests) {
  assert(guests > 0);
  *portion = 12 / guests;
}

int main() {
  int *portion = nullptr;
  CHECK(cudaMalloc(&portion, sizeof(int)));
  share<<<1, 1>>>(portion, 0); // run: kernel-fault: a failed assertion
  CHECK(cudaGetLastError());
  int result = 0;
  CHECK(cudaMemcpy(&result, portion, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(portion));
  return result != 4;
}
