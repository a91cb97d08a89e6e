// RUN: %compile
// RUN: %unchanged 2 0 %t 8000
// Each new node is allocated, linked and visited by a kernel that follows the pointer.
#include "programs.h"

struct N {
  int *d;
};

__global__ void k(N *t, int i) { t[i].d[threadIdx.x] = i; }

__global__ void set(N *t, int i, int *p) { t[i].d = p; }

int main(int c, char **v) {
  int n = c > 1 ? atoi(v[1]) : 20000;
  N *t = zeros<N>(n);
  std::vector<int *> p(n);
  for (int i = 0; i < n; i++) {
    CHECK(cudaMalloc(&p[i], 128));
    set<<<1, 1>>>(t, i, p[i]);
    k<<<1, 32>>>(t, i);
  }
  CHECK(cudaGetLastError());
  printHash("p", p[n - 1], 128);
  for (auto q : p)
    CHECK(cudaFree(q));
}
