// RUN: %compile
// RUN: %unchanged 1 0 %t
// A kernel releases a system-scope flag, which it finds through a descriptor. The host then reuses
// the staging buffer and downloads on another stream.
#include "waiting.h"
#include <cuda/atomic>

struct Job {
  int *flag;
};

__global__ void twice(int *x) { x[GLOBAL_INDEX] *= 2; }

__global__ void done(const Job *j, int v) {
  cuda::atomic_ref<int, cuda::thread_scope_system>(*j->flag).store(v, cuda::memory_order_release);
}

int main() {
  int *x = dev<int>(4096), *in = pinned<int>(4096), *out = pinned<int>(4096),
      *flag = (int *)aligned_alloc(4096, 4096);
  Job h, *j = dev<Job>(1);
  *flag = 0;
  CHECK(cudaHostRegister(flag, 4096, cudaHostRegisterMapped));
  CHECK(cudaHostGetDevicePointer(&h.flag, flag, 0));
  CHECK(cudaMemcpy(j, &h, 8, cudaMemcpyDefault));
  CHECK(cudaDeviceSynchronize());
  cudaStream_t a = stream(), b = stream();
  for (int r = 1; r <= 80; r++) {
    for (int i = 0; i < 4096; i++)
      in[i] = i + r;
    CHECK(cudaMemcpyAsync(x, in, 16384, cudaMemcpyDefault, a));
    twice<<<16, 256, 0, a>>>(x);
    done<<<1, 1, 0, a>>>(j, r);
    CHECK(cudaGetLastError());
    until([&] { return __atomic_load_n(flag, __ATOMIC_ACQUIRE) == r; });
    CHECK(cudaMemcpyAsync(out, x, 16384, cudaMemcpyDefault, b));
    CHECK(cudaStreamSynchronize(b));
  }
  CHECK(cudaDeviceSynchronize());
  show("out", out, 16384);
  CHECK(cudaHostUnregister(flag));
  free(flag);
  CHECK(cudaFreeHost(in));
  CHECK(cudaFreeHost(out));
  CHECK(cudaStreamDestroy(a));
  CHECK(cudaStreamDestroy(b));
  release(x, j);
}
