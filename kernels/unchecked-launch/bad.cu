// A wait reports a kernel that crashed, but not one that never started.
#include "../check.h"

__global__ void idle() {}

int main() {
  idle<<<1, 32>>>(); // expect: unchecked-launch
  CHECK(cudaDeviceSynchronize());
}
