// The download waits for the kernel's stream.
#include "../check.h"

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }

int main() {
  int host[32], *slots = nullptr;
  cudaStream_t work;
  CHECK(cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking));
  CHECK(cudaMalloc(&slots, sizeof host));
  number<<<1, 32, 0, work>>>(slots);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(work));
  CHECK(cudaMemcpy(host, slots, sizeof host, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(slots));
  CHECK(cudaStreamDestroy(work));
  return host[31] != 31;
}
