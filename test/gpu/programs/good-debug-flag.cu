// RUN: %compile -G
// RUN: %unchanged 4 0 %t
#include "programs.h"

// A stream waits for another through a flag, in a debug build.
__global__ void produce(int *p) { p[threadIdx.x] = threadIdx.x; }
__global__ void publish(int *f) {
  __threadfence();
  atomicExch(f, 1);
}
__global__ void await(int *f) {
  for (int i = 0; i < 2000000 && atomicAdd(f, 0) == 0; ++i) {
  }
  __threadfence();
}
__global__ void consume(const int *p, int *o) { o[threadIdx.x] = 2 * p[threadIdx.x]; }
int main() {
  int *p = zeros<int>(128), *o = zeros<int>(128), *f = zeros<int>(1);
  auto a = stream(), b = stream();
  produce<<<1, 128, 0, a>>>(p);
  publish<<<1, 1, 0, a>>>(f);
  await<<<1, 1, 0, b>>>(f);
  consume<<<1, 128, 0, b>>>(p, o);
  auto v = get(o, 128);
  for (int i = 0; i < 128; ++i)
    WANT(v[i] == 2 * i);
  release(a, b, p, o, f);
}
