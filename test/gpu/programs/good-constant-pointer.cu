// RUN: %compile
// RUN: %unchanged 2 0 %t
// A set-up kernel stores a pointer to a __constant__ table in an object; the host then updates the
// table.
#include "programs.h"

__constant__ float coef[4];

struct Filter {
  const float *c;
};

__global__ void setup(Filter *f) { f->c = coef; }

__global__ void apply(const Filter *f, float *o) { *o = f->c[0]; }

int main() {
  Filter *f = zeros<Filter>(1);
  float *o = zeros<float>(1);
  setup<<<1, 1>>>(f);
  CHECK(cudaGetLastError());
  for (float v : {1.f, 2.f, 3.f}) {
    CHECK(cudaMemcpyToSymbol(coef, &v, 4));
    apply<<<1, 1>>>(f, o);
    CHECK(cudaGetLastError());
    float r;
    CHECK(cudaMemcpy(&r, o, 4, cudaMemcpyDeviceToHost));
    printf("%g ", r);
  }
  puts("");
  CHECK(cudaFree(f));
  CHECK(cudaFree(o));
}
