// RUN: %compile
// RUN: %unchanged 1 0 %t
// An engine with a fixed batch of 8 gets 2 requests. It computes and downloads the whole batch, and
// uses the first 2 rows.
#include "programs.h"

__global__ void layer(const float *x, float *y) { y[GLOBAL_INDEX] = x[GLOBAL_INDEX] * .5f + 1; }

int main() {
  const int batch = 8, live = 2, width = 256;
  float *x, *y;
  std::vector<float> in(live * width), out(batch * width);
  for (size_t i = 0; i < in.size(); i++)
    in[i] = i;
  CHECK(cudaMalloc(&x, batch * width * 4));
  CHECK(cudaMalloc(&y, batch * width * 4));
  CHECK(cudaMemcpy(x, in.data(), live * width * 4, cudaMemcpyHostToDevice));
  layer<<<batch, width>>>(x, y);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out.data(), y, batch * width * 4, cudaMemcpyDeviceToHost));
  printf("%016llx\n", hashOf(out.data(), live * width * 4));
  CHECK(cudaFree(x));
  CHECK(cudaFree(y));
}
