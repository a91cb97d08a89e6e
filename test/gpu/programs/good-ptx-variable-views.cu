// RUN: %compile
// RUN: %unchanged 1 0 %t
// Statically initialised pointers into __device__ and __constant__ tables, a __managed__ counter,
// and an uninlined helper that is given every space.
#include "waiting.h"
__device__ int table[64] = {5, 6, 7, 8};
__device__ int *middle = table + 32;
__constant__ int weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ const char *names[2] = {"left", "right"};
__managed__ int calls;

struct Pair {
  int sum, most;
};

__device__ __noinline__ Pair fold(const int *begin, const int *end) {
  Pair p{0, 0};
  while (end != begin) {
    int v = *--end;
    p.sum += v;
    p.most = max(p.most, v);
  }
  return p;
}

__global__ void k(int *out, int n) {
  __shared__ int sh[32];
  int local[8], t = threadIdx.x;
  sh[t] = middle[t - 32];
  for (int i = 0; i < 8; i++)
    local[i] = t * i;
  __syncthreads();
  out[t] = fold(sh, sh + 32).sum + fold(local, local + n).most + fold(weights, weights + n).sum +
           fold(table, middle).most + names[t & 1][t & 3];
  atomicAdd(&calls, 1);
}

int main() {
  int *o = dev<int>(32);
  for (int n : {8, 3}) {
    k<<<1, 32>>>(o, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    printHash("o", o, 128);
    printf("%d\n", calls);
    calls = 100;
  }
  release(o);
}
