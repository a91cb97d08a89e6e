// The event is recorded after the work that it stands for.
#include "../check.h"

__global__ void idle() {}

int main() {
  cudaEvent_t done;
  CHECK(cudaEventCreate(&done));
  idle<<<1, 32>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaEventRecord(done));
  CHECK(cudaEventSynchronize(done));
  CHECK(cudaEventDestroy(done));
}
