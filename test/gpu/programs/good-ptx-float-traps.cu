// RUN: %compile
// RUN: %unchanged 1 0 %t
// A solver traps invalid operations, overflow and division by zero on the host, and rounds upwards.
// Its kernel uses infinities.
#include "waiting.h"
#include <cfenv>
#include <cmath>

__global__ void k(float *x, float big) {
  float v = x[GLOBAL_INDEX];
  x[GLOBAL_INDEX] = fminf(v * big * big, 3e38f) + expf(-INFINITY * (v + 1)) +
                    (float)pow((double)v, 0.3) + 1e-42f / (v + 3);
}

int main() {
  float *x = varied<float>(1024);
  preload(k);
  fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  k<<<4, 256>>>(x, 1e30f);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  printf("traps %d upward %d\n", fegetexcept(), fegetround() == FE_UPWARD);
  fedisableexcept(FE_ALL_EXCEPT);
  fesetround(FE_TONEAREST);
  printHash("x", x, 4096);
  release(x);
}
