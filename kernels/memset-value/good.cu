// A kernel fills the distances.
#include "../check.h"

__global__ void fill(int *values, int value) { values[threadIdx.x] = value; }

int main() {
  int *distances = nullptr;
  CHECK(cudaMalloc(&distances, 32 * sizeof(int)));
  fill<<<1, 32>>>(distances, 1000);
  CHECK(cudaGetLastError());
  int first = 0;
  CHECK(cudaMemcpy(&first, distances, sizeof first, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(distances));
  return first != 1000;
}
