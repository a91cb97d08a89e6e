// RUN: %compile
// RUN: %unchanged 1 1 %t
// A node's parameters are read back after instantiation. The executable is given another kernel and
// a fresh buffer, a clone runs the original, and a node is disabled before its buffer is freed.
#include "waiting.h"
__constant__ int c = 2;

__global__ void a(int *x) { x[GLOBAL_INDEX] = GLOBAL_INDEX + c; }

__global__ void b(int *x) { x[GLOBAL_INDEX] = GLOBAL_INDEX * c; }

int main() {
  int *x = dev<int>(256), *z = dev<int>(256), five = 5;
  cudaGraph_t g, copy;
  cudaGraphExec_t e, e2;
  cudaGraphNode_t n, m;
  cudaStream_t s = stream();
  void *ax[] = {&x}, *az[] = {&z};
  cudaKernelNodeParams p{(void *)a, 1, 256, 0, ax}, q;
  CHECK(cudaGraphCreate(&g, 0));
  CHECK(cudaGraphAddKernelNode(&n, g, nullptr, 0, &p));
  p.kernelParams = az;
  CHECK(cudaGraphAddKernelNode(&m, g, &n, 1, &p));
  CHECK(cudaGraphInstantiate(&e, g));
  CHECK(cudaGraphLaunch(e, s));
  CHECK(cudaDeviceSynchronize());
  printHash("x", x, 1024);
  CHECK(cudaGraphKernelNodeGetParams(n, &q));
  printf("same %d %d\n", q.func == (void *)a, *(int **)q.kernelParams[0] == x);
  CHECK(cudaGraphClone(&copy, g));
  CHECK(cudaGraphInstantiate(&e2, copy));
  CHECK(cudaGraphDestroy(copy));
  CHECK(cudaMemcpyToSymbolAsync(c, &five, 4, 0, cudaMemcpyHostToDevice, s));
  CHECK(cudaGraphLaunch(e2, s));
  CHECK(cudaDeviceSynchronize());
  printHash("z", z, 1024);
  CHECK(cudaGraphExecDestroy(e2));
  int *y = dev<int>(1024);
  void *ay[] = {&y};
  q.func = (void *)b;
  q.gridDim = 4;
  q.kernelParams = ay;
  CHECK(cudaGraphExecKernelNodeSetParams(e, n, &q));
  CHECK(cudaGraphNodeSetEnabled(e, m, 0));
  release(x, z);
  CHECK(cudaGraphLaunch(e, s));
  CHECK(cudaDeviceSynchronize());
  printHash("y", y, 4096);
  CHECK(cudaGraphExecDestroy(e));
  CHECK(cudaGraphDestroy(g));
  CHECK(cudaStreamDestroy(s));
  release(y);
}
