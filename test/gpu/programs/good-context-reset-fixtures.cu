// RUN: %compile
// RUN: %unchanged 1 0 %t
// A test runner resets the device after each test, which is what releases its buffers, streams and
// graphs.
#include "waiting.h"
__device__ int runs;
__constant__ int scale = 3;

__global__ void k(int *x, int *const *table) {
  x[GLOBAL_INDEX] = GLOBAL_INDEX * scale + table[0][GLOBAL_INDEX];
  if (GLOBAL_INDEX == 0)
    runs++;
}

int main() {
  for (int t = 0; t < 3; t++) {
    release(zeros<int>(300));
    int *x = dev<int>(1024), *y = varied<int>(1024), **table = dev<int *>(1),
        *h = pinned<int>(1024), r;
    CHECK(cudaMemcpy(table, &y, 8, cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    cudaStream_t s = stream();
    cudaGraph_t g;
    cudaGraphExec_t e;
    k<<<4, 256, 0, s>>>(x, table);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    k<<<4, 256, 0, s>>>(x, table);
    CHECK(cudaMemcpyAsync(h, x, 4096, cudaMemcpyDefault, s));
    CHECK(cudaStreamEndCapture(s, &g));
    CHECK(cudaGraphInstantiate(&e, g));
    CHECK(cudaGraphDestroy(g));
    CHECK(cudaGraphLaunch(e, s));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpyFromSymbol(&r, runs, 4));
    printf("runs %d\n", r);
    show("h", h, 4096);
    CHECK(cudaDeviceReset());
  }
}
