// RUN: %compile
// RUN: %unchanged 0 0 %t
// A coordinator process waits for a worker's interprocess event, and then tells the worker that its
// download is done.
#include "programs.h"
#include <sys/wait.h>

int main() {
  int down[2], up[2];
  CHECK(pipe(down));
  CHECK(pipe(up));
  cudaIpcEventHandle_t handle;
  cudaEvent_t e;
  char c = 0;
  if (!fork()) {
    close(down[1]);
    CHECK(read(down[0], &handle, sizeof handle) != sizeof handle);
    CHECK(cudaIpcOpenEventHandle(&e, handle));
    CHECK(cudaEventSynchronize(e));
    CHECK(cudaEventDestroy(e));
    CHECK(write(up[1], &c, 1) != 1);
    exit(0);
  }
  close(up[1]);
  int *d = varied<int>(16384), *h;
  cudaStream_t s;
  CHECK(cudaMallocHost(&h, 65536));
  CHECK(cudaStreamCreate(&s));
  CHECK(cudaEventCreateWithFlags(&e, cudaEventInterprocess | cudaEventDisableTiming));
  CHECK(cudaIpcGetEventHandle(&handle, e));
  CHECK(cudaMemcpyAsync(h, d, 65536, cudaMemcpyDeviceToHost, s));
  CHECK(cudaEventRecord(e, s));
  CHECK(write(down[1], &handle, sizeof handle) != sizeof handle);
  CHECK(read(up[0], &c, 1) != 1);
  printf("%016llx\n", hashOf(h, 65536));
  int st;
  wait(&st);
  CHECK(cudaEventDestroy(e));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  CHECK(cudaFree(d));
  return st != 0;
}
