// RUN: %compile
// RUN: %unchanged 1 0 %t
// A strided-batch kernel fills two fresh outputs. The stride is the distance between them, and both
// are downloaded.
#include "waiting.h"

__global__ void k(const float *in, float *out, long long stride) {
  out[blockIdx.y * stride + GLOBAL_INDEX] = in[GLOBAL_INDEX] * (blockIdx.y + 2);
}

int main() {
  float *in = varied<float>(1024), *a = dev<float>(1024), *b = dev<float>(1024);
  k<<<dim3(4, 2), 256>>>(in, a, ((intptr_t)b - (intptr_t)a) / 4);
  CHECK(cudaGetLastError());
  printHash("a", a, 4096);
  printHash("b", b, 4096);
  release(in, a, b);
}
