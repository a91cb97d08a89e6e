// RUN: %compile
// RUN: %unchanged 2 1 %t
// A persistent kernel serves the host through mapped flags; meanwhile the host allocates, copies
// and launches a warmed-up kernel.
#include "programs.h"

__global__ void serve(volatile int *f, int *out, int n) {
  for (int r = 1; r <= n; r++) {
    long long t = clock64();
    while (f[0] < r)
      if (clock64() - t > 6000000000ll) {
        f[2] = 1;
        return;
      }
    out[r] = r * r;
    __threadfence_system();
    f[1] = r;
  }
}

__global__ void side(int *x, int v) { x[threadIdx.x] += v; }

int main() {
  volatile int *f;
  CHECK(cudaHostAlloc((void **)&f, 64, cudaHostAllocMapped));
  f[0] = f[1] = f[2] = 0;
  int *o = zeros<int>(64), *y = zeros<int>(256);
  int *h;
  CHECK(cudaMallocHost(&h, 1024));
  cudaStream_t a, b;
  CHECK(cudaStreamCreateWithFlags(&a, 1));
  CHECK(cudaStreamCreateWithFlags(&b, 1));
  side<<<1, 32>>>(y, 0);
  CHECK(cudaDeviceSynchronize());
  serve<<<1, 1, 0, a>>>(f, o, 8);
  CHECK(cudaGetLastError());
  int *z[9];
  for (int r = 1; r <= 8; r++) {
    CHECK(cudaMalloc(&z[r], 1000));
    side<<<1, 32, 0, b>>>(y + r * (r & 1), r);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(h, y, 1024, cudaMemcpyDeviceToHost, b));
    CHECK(cudaStreamSynchronize(b));
    f[0] = r;
    while (f[1] < r && !f[2])
      ;
  }
  CHECK(cudaDeviceSynchronize());
  printf("timeout=%d\n", f[2]);
  printHash("o", o, 256);
  printHash("y", y, 1024);
  for (int r = 1; r <= 8; r++)
    CHECK(cudaFree(z[r]));
}
