// RUN: %compile
// RUN: %unchanged 2 0 %t
#include "programs.h"

// One stream reads x, y and z while another writes w.
__global__ void norm(const float4 *p, float *o) {
  int i = threadIdx.x;
  o[i] = p[i].x + p[i].y + p[i].z;
}
__global__ void mass(float4 *p) { p[threadIdx.x].w = 5; }
int main() {
  float4 *p = zeros<float4>(256);
  float *o = dev<float>(256);
  auto a = stream(), b = stream();
  norm<<<1, 256, 0, a>>>(p, o);
  mass<<<1, 256, 0, b>>>(p);
  for (float v : get(o, 256))
    WANT(v == 0);
  for (float4 v : get(p, 256))
    WANT(v.w == 5);
  release(a, b, p, o);
}
