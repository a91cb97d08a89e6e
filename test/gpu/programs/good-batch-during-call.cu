// RUN: %compile
// RUN: %unchanged 0 0 %t
// A batch with DuringApiCall has read its source when it returns.
#include "programs.h"

int main() {
  int *pinned, *d, back = 0;
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMallocHost(&pinned, 64);
  cudaMalloc(&d, 64);
  for (int i = 0; i < 16; ++i)
    pinned[i] = 7;
  void *to[] = {d};
  const void *from[] = {pinned};
  size_t bytes[] = {64}, index = 0;
  cudaMemcpyAttributes how = {};
  how.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  if (cudaMemcpyBatchAsync(to, from, bytes, 1, &how, &index, 1, s) != cudaSuccess)
    return 4;
  *(volatile int *)pinned = 8;
  cudaStreamSynchronize(s);
  cudaMemcpy(&back, d, sizeof back, cudaMemcpyDeviceToHost);
  cudaFreeHost(pinned);
  cudaFree(d);
  cudaStreamDestroy(s);
  return back == 7 ? 0 : 3;
}
