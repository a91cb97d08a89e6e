// RUN: %compile
// RUN: %unchanged 1 0 %t
// A producer stream publishes a flag in device memory. The host samples it with a kernel on a
// second stream, and then downloads there.
#include "programs.h"
#include <cuda/atomic>
using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void produce(int *x) { x[GLOBAL_INDEX] = GLOBAL_INDEX * 3; }

__global__ void publish(int *f) { Flag(*f).store(1, cuda::memory_order_release); }

__global__ void sample(int *f, int *seen) { *seen = Flag(*f).load(cuda::memory_order_acquire); }

int main() {
  int *x = zeros<int>(4096), *f = zeros<int>(1), *seen = zeros<int>(1), ready = 0;
  cudaStream_t a, b;
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking));
  produce<<<16, 256, 0, a>>>(x);
  publish<<<1, 1, 0, a>>>(f);
  CHECK(cudaGetLastError());
  for (int i = 0; i < 8000 && !ready; i++, usleep(1000)) {
    sample<<<1, 1, 0, b>>>(f, seen);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(&ready, seen, 4, cudaMemcpyDeviceToHost, b));
    CHECK(cudaStreamSynchronize(b));
  }
  CHECK(!ready);
  std::vector<int> v(4096);
  CHECK(cudaMemcpyAsync(v.data(), x, 16384, cudaMemcpyDeviceToHost, b));
  CHECK(cudaStreamSynchronize(b));
  printf("%016llx\n", hashOf(v.data(), 16384));
  CHECK(cudaStreamDestroy(a));
  CHECK(cudaStreamDestroy(b));
  CHECK(cudaFree(x));
  CHECK(cudaFree(f));
  CHECK(cudaFree(seen));
}
