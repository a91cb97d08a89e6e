// RUN: %compile
// RUN: %unchanged 2 0 %t
#include "programs.h"

// A grid barrier at full occupancy, and distributed shared memory, directly and in a graph.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void total(int *partial, int *out) {
  auto grid = cg::this_grid();
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int sum = cg::reduce(warp, 1, cg::plus<int>());
  if (warp.thread_rank() == 0)
    partial[grid.thread_rank() / 32] = sum;
  grid.sync();
  if (grid.thread_rank() == 0) {
    int all = 0;
    for (int i = 0; i < grid.size() / 32; ++i)
      all += partial[i];
    *out += all;
  }
}
__global__ void __cluster_dims__(4) ring(int *out) {
  __shared__ int s[64];
  auto c = cg::this_cluster();
  s[threadIdx.x] = c.block_rank();
  c.sync();
  out[blockIdx.x * 64 + threadIdx.x] =
      c.map_shared_rank(s, (c.block_rank() + 1) % 4)[63 - threadIdx.x];
  c.sync();
}
int main() {
  int per, sms;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per, total, 256, 0));
  CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  int blocks = per * sms, *partial = dev<int>(blocks * 8), *out = zeros<int>(1), *r = dev<int>(512);
  auto s = stream();
  void *args[]{&partial, &out};
  auto both = [&] {
    CHECK(cudaLaunchCooperativeKernel((void *)total, blocks, 256, args, 0, s));
    ring<<<8, 64, 0, s>>>(r);
  };
  both();
  auto g = capture(s, both);
  auto x = instantiate(g);
  CHECK(cudaGraphLaunch(x, s));
  cudaGraphExecUpdateResultInfo info;
  CHECK(cudaGraphExecUpdate(x, g, &info));
  CHECK(cudaGraphLaunch(x, s));
  WANT(get(out, 1)[0] == 3 * blocks * 256);
  auto v = get(r, 512);
  for (int i = 0; i < 512; ++i)
    WANT(v[i] == (i / 64 + 1) % 4);
  release(x, g, s, partial, out, r);
}
