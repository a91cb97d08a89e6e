// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

#include <sys/wait.h>

__global__ void k(int *x, int v) { x[GLOBAL_INDEX] = v + GLOBAL_INDEX; }

int main() {
  int p[2], q[2];
  CHECK(pipe(p));
  CHECK(pipe(q));

  struct {
    cudaIpcMemHandle_t m;
    cudaIpcEventHandle_t e;
  } h;

  char c = 0;
  if (!fork()) {
    CHECK(read(p[0], &h, sizeof h) != sizeof h);
    int *x;
    cudaEvent_t e;
    CHECK(cudaIpcOpenMemHandle((void **)&x, h.m, cudaIpcMemLazyEnablePeerAccess));
    CHECK(cudaIpcOpenEventHandle(&e, h.e));
    k<<<4, 250>>>(x, 7);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(e));
    CHECK(write(q[1], &c, 1) != 1);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaIpcCloseMemHandle(x));
    CHECK(read(p[0], &c, 1) != 1);
    exit(0);
  }
  close(q[1]);
  int *pad = zeros<int>(10), *x;
  cudaEvent_t e;
  CHECK(cudaMalloc(&x, 4000));
  CHECK(cudaEventCreateWithFlags(&e, cudaEventInterprocess | cudaEventDisableTiming));
  CHECK(cudaIpcGetMemHandle(&h.m, x));
  CHECK(cudaIpcGetEventHandle(&h.e, e));
  CHECK(write(p[1], &h, sizeof h) != sizeof h);
  CHECK(read(q[0], &c, 1) != 1);
  CHECK(cudaEventSynchronize(e));
  printHash("x", x, 4000);
  CHECK(write(p[1], &c, 1) != 1);
  int st;
  wait(&st);
  CHECK(cudaFree(x));
  CHECK(cudaFree(pad));
  return st != 0;
}
