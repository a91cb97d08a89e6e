// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// A consumer gets only an IPC handle, asks the driver how long the buffer is, and fills all of it.
#include "programs.h"
#include <cuda.h>
#include <sys/wait.h>

__global__ void fill(int *p, size_t n) {
  if (GLOBAL_INDEX < n)
    p[GLOBAL_INDEX] = n - GLOBAL_INDEX;
}

int main() {
  int down[2];
  CHECK(pipe(down));
  cudaIpcMemHandle_t handle;
  int *p;
  if (!fork()) {
    close(down[1]);
    CHECK(read(down[0], &handle, sizeof handle) != sizeof handle);
    CHECK(cudaIpcOpenMemHandle((void **)&p, handle, cudaIpcMemLazyEnablePeerAccess));
    CUdeviceptr base;
    size_t bytes;
    CHECK(cuMemGetAddressRange(&base, &bytes, (CUdeviceptr)p));
    size_t n = (base + bytes - (CUdeviceptr)p) / 4;
    printf("%zu elements\n", n);
    fill<<<(n + 255) / 256, 256>>>(p, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaIpcCloseMemHandle(p));
    exit(0);
  }
  p = zeros<int>(750000);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaIpcGetMemHandle(&handle, p));
  CHECK(write(down[1], &handle, sizeof handle) != sizeof handle);
  int st;
  wait(&st);
  printHash("p", p, 3000000);
  CHECK(cudaFree(p));
  return st != 0;
}
