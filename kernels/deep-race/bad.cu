// Only the device knows which cells the kernels touch, and they are the same ones.
#include "../deep.h"

__global__ void count(int *cells) { atomicAdd(&cells[indices[0]], 1); }

int main() {
  int *cells = zeroed();
  int *pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, kLength * sizeof(int)));
  cudaStream_t first = newStream();
  cudaStream_t second = newStream();
  aim(5, 5);
  writeAt<<<1, kLength, 0, first>>>(cells);
  readAt<<<1, kLength, 0, second>>>(cells); // run: stream-race: 'readAt' reads
  CHECK(cudaDeviceSynchronize());

  count<<<1, kLength, 0, first>>>(cells);
  count<<<1, kLength, 0, second>>>(cells);
  CHECK(cudaMemsetAsync(cells + 5, 0, sizeof(int), second)); // run: stream-race: cudaMemsetAsync writes
  CHECK(cudaDeviceSynchronize());

  writeAt<<<1, kLength, 0, first>>>(pinned);
  pinned[5] = 1; // run: host-access-in-flight
  CHECK(cudaDeviceSynchronize());
  finish();
}
