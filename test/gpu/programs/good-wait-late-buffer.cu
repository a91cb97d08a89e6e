// RUN: %compile
// RUN: %unchanged 1 0 %t
// A resident kernel is told by a mailbox where to write. The host allocates that buffer after the
// launch, and downloads it at the end.
#include "waiting.h"

__global__ void serve(volatile unsigned long long *box) {
  unsigned long long p, t = nanos();
  while (!(p = *box))
    if (nanos() - t > kPatience)
      return;
  ((int *)p)[threadIdx.x] = threadIdx.x + 1;
}

int main() {
  auto *box = pinned<unsigned long long>(1);
  int *warm = zeros<int>(128);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  serve<<<1, 128, 0, s>>>(box);
  CHECK(cudaGetLastError());
  int *late = dev<int>(128);
  __atomic_store_n(box, (unsigned long long)late, __ATOMIC_RELEASE);
  CHECK(cudaStreamSynchronize(s));
  printHash("late", late, 512);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(box));
  release(late, warm);
}
