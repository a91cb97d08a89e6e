// RUN: %compile
// RUN: %unchanged 1 1 %t
// A kernel is queued behind a gate. Its input is uploaded and waited for before the gate opens.
#include "gate.h"

__global__ void square(float *out, const float *in) {
  out[GLOBAL_INDEX] = in[GLOBAL_INDEX] * in[GLOBAL_INDEX];
}

int main() {
  Gate *g = newGate();
  const int n = 4096;
  float *staging = pinned<float>(n), *in = dev<float>(n), *warm = zeros<float>(n),
        *out = zeros<float>(n);
  cudaStream_t compute = stream(), upload = stream();
  square<<<n / 256, 256>>>(out, warm);
  CHECK(cudaDeviceSynchronize());
  waitAt<<<1, 1, 0, compute>>>(g);
  square<<<n / 256, 256, 0, compute>>>(out, in);
  for (int i = 0; i < n; i++)
    staging[i] = i % 91;
  CHECK(cudaMemcpyAsync(in, staging, n * 4, cudaMemcpyHostToDevice, upload));
  CHECK(cudaStreamSynchronize(upload));
  openGate(g);
  printHash("out", out, n * 4);
}
