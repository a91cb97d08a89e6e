// REQUIRES: sm_90
// RUN: %compile
// RUN: %unchanged 3 0 %t
#include "programs.h"

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(4, 1, 1) k(const int *in, int *out, int n) {
  __shared__ int h[64];
  auto c = cg::this_cluster();
  if (threadIdx.x < 64)
    h[threadIdx.x] = 0;
  c.sync();
  for (int i = GLOBAL_INDEX; i < n; i += gridDim.x * blockDim.x) {
    int v = in[i] & 255;
    atomicAdd(c.map_shared_rank(h, v / 64) + v % 64, 1);
  }
  c.sync();
  if (threadIdx.x < 64)
    atomicAdd(out + c.block_rank() * 64 + threadIdx.x, h[threadIdx.x]);
}

__global__ void d(int *out) {
  extern __shared__ int s[];
  auto c = cg::this_cluster();
  s[threadIdx.x] = GLOBAL_INDEX;
  c.sync();
  unsigned a = __cvta_generic_to_shared(s + threadIdx.x), r;
  int v;
  asm volatile("mapa.shared::cluster.u32 %0,%1,%2;"
               : "=r"(r)
               : "r"(a), "r"((c.block_rank() + 1) % c.num_blocks()));
  asm volatile("ld.shared::cluster.u32 %0,[%1];" : "=r"(v) : "r"(r));
  out[GLOBAL_INDEX] = v;
  c.sync();
}

// The peer's address by clearing a bit, as CUTLASS does for its 2-block tiles.
__global__ void __cluster_dims__(2, 1, 1) m(int *out) {
  __shared__ int s[128];
  auto c = cg::this_cluster();
  s[threadIdx.x] = GLOBAL_INDEX;
  c.sync();
  unsigned a = (unsigned)__cvta_generic_to_shared(s + threadIdx.x) & 0xFEFFFFFF;
  int v;
  asm volatile("ld.shared::cluster.u32 %0,[%1];" : "=r"(v) : "r"(a));
  out[GLOBAL_INDEX] = v;
  c.sync();
}

int main() {
  int n = 1 << 18;
  int *in = varied<int>(n), *o = zeros<int>(4096);
  k<<<16, 256>>>(in, o, n);
  CHECK(cudaGetLastError());
  printHash("h", o, 1024);
  CHECK(cudaFuncSetAttribute(d, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  CHECK(cudaFuncSetAttribute(d, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  cudaLaunchConfig_t c{32, 128, 100000};
  cudaLaunchAttribute a{};
  a.id = cudaLaunchAttributeClusterDimension;
  a.val.clusterDim = {16, 1, 1};
  c.attrs = &a;
  c.numAttrs = 1;
  CHECK(cudaLaunchKernelEx(&c, d, o));
  printHash("d", o, 16384);
  m<<<4, 128>>>(o);
  CHECK(cudaGetLastError());
  printHash("m", o, 2048);
}
