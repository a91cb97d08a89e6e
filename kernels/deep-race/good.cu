// Only the device knows which cells the kernels touch. They are neighbours, or touched atomically.
#include "../deep.h"

__global__ void count(int *cells) { atomicAdd(&cells[indices[0]], 1); }

int main() {
  int *cells = zeroed();
  int *pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, kLength * sizeof(int)));
  cudaStream_t first = newStream();
  cudaStream_t second = newStream();
  aim(5, 6);
  writeAt<<<1, kLength, 0, first>>>(cells);
  readAt<<<1, kLength, 0, second>>>(cells);
  CHECK(cudaDeviceSynchronize());

  count<<<1, kLength, 0, first>>>(cells);
  count<<<1, kLength, 0, second>>>(cells);
  CHECK(cudaMemsetAsync(cells + 4, 0, sizeof(int), second));
  CHECK(cudaDeviceSynchronize());

  writeAt<<<1, kLength, 0, first>>>(pinned);
  pinned[6] = 1;
  CHECK(cudaDeviceSynchronize());
  return pinned[5] != 7;
}
