// The event was never recorded, so the wait returns at once.
#include "../check.h"

__global__ void idle() {}

int main() {
  cudaEvent_t done;
  CHECK(cudaEventCreate(&done));
  idle<<<1, 32>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaEventSynchronize(done)); // expect: unrecorded-event
  CHECK(cudaEventDestroy(done));
}
