// The buffer is freed in another stream than the kernel that uses it.
#include "../check.h"

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }

int main() {
  int *slots = nullptr;
  cudaStream_t work, upkeep;
  CHECK(cudaStreamCreate(&work));
  CHECK(cudaStreamCreate(&upkeep));
  CHECK(cudaMallocAsync(&slots, 32 * sizeof(int), work));
  number<<<1, 32, 0, work>>>(slots);
  CHECK(cudaGetLastError());
  CHECK(cudaFreeAsync(slots, upkeep)); // expect: free-in-flight
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaStreamDestroy(work));
  CHECK(cudaStreamDestroy(upkeep));
}
