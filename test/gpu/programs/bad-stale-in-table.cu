// RUN: %compile
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s
// CHECK: [use-after-free]
#include "programs.h"

__global__ void gather(int *const *rows, int *o) {
  o[blockIdx.x * 32 + threadIdx.x] = rows[blockIdx.x][threadIdx.x]; // The fault.
}
int main() {
  int *rows[5], **table = dev<int *>(5), *o = dev<int>(160);
  for (auto &r : rows)
    r = zeros<int>(32);
  CHECK(cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  auto s = stream();
  auto g = capture(s, [&] { gather<<<5, 32, 0, s>>>(table, o); });
  auto x = instantiate(g);
  CHECK(cudaGraphLaunch(x, s));
  get(o, 160);
  drop(rows[2]);
  rows[2] = zeros<int>(64);
  CHECK(cudaGraphLaunch(x, s));
  get(o, 160);
  for (auto r : rows)
    drop(r);
  release(x, g, s, table, o);
}
