// A block of 64 by 64 has four times the threads that any GPU allows.
#include "../check.h"

__global__ void idle() {}

int main() {
  idle<<<1, dim3(64, 64)>>>(); // expect: launch-config
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
