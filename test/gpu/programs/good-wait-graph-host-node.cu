// RUN: %compile
// RUN: %unchanged 1 2 %t
// A graph's host node waits for input that the main thread supplies only after it has queued the
// next kernel.
#include "gate.h"
#include <atomic>
static std::atomic<int> supplied, late;

static void CUDART_CB awaitInput(void *) {
  for (int i = 0; i < 8000 && !supplied; i++)
    usleep(1000);
  late = !supplied;
}

__global__ void first(int *x) { x[GLOBAL_INDEX] = GLOBAL_INDEX; }

__global__ void second(int *x) { x[GLOBAL_INDEX] *= 3; }

int main() {
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  int *x = zeros<int>(1024);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  cudaGraph_t g;
  cudaGraphExec_t e;
  cudaGraphNode_t host, kernel;
  CHECK(cudaGraphCreate(&g, 0));
  cudaHostNodeParams hp = {awaitInput, nullptr};
  CHECK(cudaGraphAddHostNode(&host, g, nullptr, 0, &hp));
  void *args[] = {&x};
  cudaKernelNodeParams kp = {(void *)first, dim3(4), dim3(256), 0, args, nullptr};
  CHECK(cudaGraphAddKernelNode(&kernel, g, &host, 1, &kp));
  CHECK(cudaGraphInstantiate(&e, g));
  CHECK(cudaGraphLaunch(e, s));
  second<<<4, 256, 0, s>>>(x);
  CHECK(cudaGetLastError());
  supplied = 1;
  CHECK(cudaStreamSynchronize(s));
  printf("late %d\n", late.load());
  printHash("x", x, 4096);
  CHECK(cudaGraphExecDestroy(e));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(x));
}
