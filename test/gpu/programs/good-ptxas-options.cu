// RUN: %compile --use_fast_math -Xptxas --fmad=false,-O1,-dlcm=cg -maxrregcount=40
// RUN: %unchanged 1 0 %t
// Compensated sums and a stencil, built with options that go straight to ptxas. The bits must not
// change.
#include "programs.h"
#include <cuda_bf16.h>

__global__ void stencil(const float *x, float *y, int n, float a) {
  int i = GLOBAL_INDEX;
  if (i < 1 || i >= n - 1)
    return;
  float p, q;
  asm("mul.f32 %0, %1, %2;" : "=f"(p) : "f"(x[i - 1]), "f"(a));
  asm("add.f32 %0, %1, %2;" : "=f"(q) : "f"(p), "f"(x[i + 1]));
  float s = 0, c = 0;
  for (int k = 0; k < 20; k++) {
    float v = x[(i + k) % n] * a - c, t = s + v;
    c = (t - s) - v;
    s = t;
  }
  __nv_bfloat16 h = __float2bfloat16(x[i]);
  y[i] = q + s / (1 + x[i]) + sinf(q) + __bfloat162float(h * h + h);
}

int main() {
  float *x = varied<float>(5000), *y = zeros<float>(5000);
  stencil<<<5, 1024>>>(x, y, 5000, 1.0001237f);
  CHECK(cudaGetLastError());
  printHash("y", y, 20000);
  CHECK(cudaFree(x));
  CHECK(cudaFree(y));
}
