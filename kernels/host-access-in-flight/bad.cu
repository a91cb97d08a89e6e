// The host reads the download before it has arrived.
#include "../check.h"

int main() {
  int *device = nullptr, *pinned = nullptr;
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaMalloc(&device, sizeof(int)));
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  CHECK(cudaMemsetAsync(device, 0, sizeof(int), stream));
  CHECK(cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, stream));
  const int result = *pinned; // expect: host-access-in-flight
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(device));
  CHECK(cudaStreamDestroy(stream));
  return result;
}
