// RUN: %compile
// RUN: %unchanged 1 1 %t
// A graph's kernel waits for a flag of the host's, which it finds through a __device__ pointer.
// Meanwhile the host queues a loaded kernel behind it.
#include "waiting.h"
__device__ volatile int *flag;

__global__ void gate(int *opened) {
  unsigned long long t = nanos();
  while (!*flag && nanos() - t < kPatience)
    __nanosleep(200);
  *opened = *flag;
}

__global__ void work(int *x) { x[GLOBAL_INDEX] += GLOBAL_INDEX; }

int main() {
  int *f = pinned<int>(1), *opened = zeros<int>(1), *x = zeros<int>(1024), h;
  CHECK(cudaMemcpyToSymbol(flag, &f, 8));
  preload(work);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  cudaGraph_t g;
  cudaGraphExec_t e;
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  gate<<<1, 1, 0, s>>>(opened);
  CHECK(cudaStreamEndCapture(s, &g));
  CHECK(cudaGraphInstantiate(&e, g));
  CHECK(cudaGraphLaunch(e, s));
  work<<<4, 256, 0, s>>>(x);
  CHECK(cudaGetLastError());
  __atomic_store_n(f, 1, __ATOMIC_RELEASE);
  CHECK(cudaStreamSynchronize(s));
  CHECK(cudaMemcpy(&h, opened, 4, cudaMemcpyDefault));
  printf("opened %d\n", h);
  printHash("x", x, 4096);
  CHECK(cudaGraphExecDestroy(e));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(f));
  release(opened, x);
}
