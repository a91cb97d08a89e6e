// RUN: %compile
// RUN: %unchanged 1 0 %t
// Two separate small managed allocations: the settings (with a file name) and the data. Only the
// data is in flight.
#include "programs.h"

struct Config {
  char path[64];
  int n;
};

__global__ void k(float *x, int n) {
  if (GLOBAL_INDEX < n)
    x[GLOBAL_INDEX] = GLOBAL_INDEX;
}

int main() {
  Config *c;
  float *x;
  CHECK(cudaMallocManaged(&c, sizeof *c));
  CHECK(cudaMallocManaged(&x, 400));
  strcpy(c->path, "/dev/null");
  c->n = 100;
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  k<<<1, 128, 0, s>>>(x, c->n);
  CHECK(cudaGetLastError());
  int r = access(c->path, W_OK);
  printf("access %d %s\n", r, r ? strerror(errno) : "ok");
  CHECK(cudaStreamSynchronize(s));
  printf("%g\n", x[9]);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(x));
  CHECK(cudaFree(c));
  return r != 0;
}
