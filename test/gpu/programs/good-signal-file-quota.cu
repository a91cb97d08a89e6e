// RUN: %compile
// RUN: %unchanged 1 0 %t
// A job limits the size of the files that it writes to 2 KiB once CUDA has started, and then runs
// its kernel. A time stamp makes each build's PTX new.
#include "waiting.h"
#include <sys/resource.h>

__global__ void k(float *x) {
  x[GLOBAL_INDEX] = powf(x[GLOBAL_INDEX], 0.4f) + sinf(x[GLOBAL_INDEX]);
  asm volatile("// " __DATE__ __TIME__);
}

int main() {
  float *x = varied<float>(1024);
  preload(k);
  rlimit old, l;
  CHECK(getrlimit(RLIMIT_FSIZE, &old));
  l = old;
  l.rlim_cur = 2048;
  CHECK(setrlimit(RLIMIT_FSIZE, &l));
  k<<<4, 256>>>(x);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(setrlimit(RLIMIT_FSIZE, &old));
  printHash("x", x, 4096);
  release(x);
}
