// RUN: %compile
// RUN: %unchanged 1 0 %t
// A fixed-capacity buffer; loads are unconditional and the unused tail is masked. Also a ring that
// is downloaded whole.
#include "programs.h"

__global__ void k(const float *in, float *out, int n) {
  float v = in[GLOBAL_INDEX];
  out[GLOBAL_INDEX] = GLOBAL_INDEX < n ? v : 0;
}

int main() {
  float *in, *out = zeros<float>(4096);
  CHECK(cudaMalloc(&in, 4096 * 4));
  std::vector<float> h(1000, 2);
  CHECK(cudaMemcpy(in, h.data(), 4000, cudaMemcpyHostToDevice));
  k<<<4, 256>>>(in, out, 1000);
  CHECK(cudaGetLastError());
  printHash("o", out, 4096 * 4);
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
}
