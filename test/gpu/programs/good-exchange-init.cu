// RUN: %compile
// RUN: %unchanged 1 0 %t
// A lock table in fresh memory is initialised with atomicExch, whose old value is dropped, and then
// used.
#include "programs.h"

__global__ void reset(int *slots) { atomicExch(&slots[GLOBAL_INDEX], -1); }

__global__ void claim(int *slots) { atomicMax(&slots[GLOBAL_INDEX % 256], GLOBAL_INDEX); }

int main() {
  int *slots;
  CHECK(cudaMalloc(&slots, 1024));
  reset<<<1, 256>>>(slots);
  claim<<<8, 256>>>(slots);
  CHECK(cudaGetLastError());
  printHash("slots", slots, 1024);
  CHECK(cudaFree(slots));
}
