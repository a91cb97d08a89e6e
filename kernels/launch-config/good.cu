// The same threads are spread over sixteen blocks.
#include "../check.h"

__global__ void idle() {}

int main() {
  idle<<<dim3(4, 4), dim3(16, 16)>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
