// The kernel gets the guests that it asserts there are.
#include "../check.h"

#include <cassert>

__global__ void share(int *portion, int guests) {
  assert(guests > 0);
  *portion = 12 / guests;
}

int main() {
  int *portion = nullptr;
  CHECK(cudaMalloc(&portion, sizeof(int)));
  share<<<1, 1>>>(portion, 3);
  CHECK(cudaGetLastError());
  int result = 0;
  CHECK(cudaMemcpy(&result, portion, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(portion));
  return result != 4;
}
