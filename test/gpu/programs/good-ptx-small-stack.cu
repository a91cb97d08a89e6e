// RUN: %compile
// RUN: %unchanged 1 0 %t
// A worker with a 96 KiB stack makes the first launch of a kernel that the main thread has loaded.
#include "waiting.h"
#include <pthread.h>

__global__ void k(double *x) {
  double v = x[GLOBAL_INDEX];
  for (int i = 0; i < 4; i++)
    v = sin(v) + pow(fabs(v) + 1, 0.7) + erf(v);
  x[GLOBAL_INDEX] = v;
}

void *work(void *x) {
  k<<<4, 256>>>((double *)x);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  return nullptr;
}

int main() {
  double *x = varied<double>(1024);
  preload(k);
  pthread_attr_t a;
  pthread_t t;
  CHECK(pthread_attr_init(&a));
  CHECK(pthread_attr_setstacksize(&a, 96 << 10));
  CHECK(pthread_create(&t, &a, work, x));
  CHECK(pthread_join(t, nullptr));
  pthread_attr_destroy(&a);
  printHash("x", x, 8192);
  release(x);
}
