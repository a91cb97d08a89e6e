// RUN: %compile
// RUN: %unchanged 1 0 %t
// A kernel takes nearly the 32,764 bytes of arguments that are allowed, directly and in a graph.
#include "waiting.h"

struct Big {
  int *out;
  int table[8188];
};

__global__ void k(const __grid_constant__ Big b) {
  b.out[GLOBAL_INDEX] += b.table[GLOBAL_INDEX * 31 % 8188];
}

int main() {
  static Big b;
  b.out = zeros<int>(1000);
  CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < 8188; i++)
    b.table[i] = i * 7;
  cudaStream_t s = stream();
  cudaGraph_t g;
  cudaGraphExec_t e;
  k<<<4, 250, 0, s>>>(b);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  k<<<4, 250, 0, s>>>(b);
  CHECK(cudaStreamEndCapture(s, &g));
  CHECK(cudaGraphInstantiate(&e, g));
  CHECK(cudaGraphLaunch(e, s));
  CHECK(cudaStreamSynchronize(s));
  CHECK(cudaGetLastError());
  printHash("out", b.out, 4000);
  CHECK(cudaGraphExecDestroy(e));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  release(b.out);
}
