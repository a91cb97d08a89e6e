// RUN: %compile
// RUN: %unchanged 2 0 %t
#include "programs.h"

#include <cassert>

struct N {
  int v;
  N *next;
};

__device__ N *heads[64];
__managed__ int total;
__constant__ char name[8] = "abc";
__device__ const char *msgs[] = {"x", "yy"};

__global__ void mk() {
  N *h = 0;
  for (int i = 0; i < 10; i++) {
    N *n = new N{i + (int)GLOBAL_INDEX, h};
    assert(n);
    h = n;
  }
  heads[GLOBAL_INDEX] = h;
  static int calls;
  if (GLOBAL_INDEX == 0)
    printf("mk %s %s %d %f\n", name, msgs[calls & 1], calls, 1.5), calls++;
}

__global__ void use(int *o) {
  int s = 0;
  for (N *n = heads[GLOBAL_INDEX]; n;) {
    s += n->v;
    N *x = n->next;
    delete n;
    n = x;
  }
  char *b = (char *)malloc(33);
  memset(b, 1, 33);
  o[GLOBAL_INDEX] = s + b[32];
  free(b);
  atomicAdd(&total, s);
}

int main() {
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  int *o = zeros<int>(64);
  for (int i = 0; i < 3; i++) {
    mk<<<2, 32>>>();
    use<<<2, 32>>>(o);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
  }
  printf("%d\n", total);
  printHash("o", o, 256);
}
