// RUN: %compile
// RUN: %unchanged 1 0 %t
// A chain of programmatic dependent launches, each reading a __constant__, ping-pongs between two
// buffers.
#include "waiting.h"
__constant__ int add[4];

__global__ void step(const int *in, int *out) {
  int a = add[GLOBAL_INDEX & 3];
  cudaGridDependencySynchronize();
  out[GLOBAL_INDEX] = in[GLOBAL_INDEX ^ 1] * 3 % 1009 + a;
  cudaTriggerProgrammaticLaunchCompletion();
}

int main() {
  int *a = varied<int>(8192), *b = dev<int>(8192), h[4] = {1, 2, 3, 4};
  CHECK(cudaMemcpyToSymbol(add, h, sizeof h));
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  cudaLaunchAttribute at{};
  at.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  at.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t c{};
  c.gridDim = 32;
  c.blockDim = 256;
  c.stream = s;
  c.attrs = &at;
  c.numAttrs = 1;
  for (int i = 0; i < 10; i++) {
    CHECK(cudaLaunchKernelEx(&c, step, (const int *)a, b));
    std::swap(a, b);
  }
  CHECK(cudaStreamSynchronize(s));
  printHash("a", a, 32768);
  CHECK(cudaStreamDestroy(s));
  release(a, b);
}
