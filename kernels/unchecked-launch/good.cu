// The error query reports a launch that failed.
#include "../check.h"

__global__ void idle() {}

int main() {
  idle<<<1, 32>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
