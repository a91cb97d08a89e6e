// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void k(int *a, int *b, int n) {
  auto g = cg::this_grid();
  for (int r = 0; r < 10; r++) {
    for (int i = g.thread_rank(); i < n; i += g.size())
      b[i] = a[(i + 1) % n] + a[(i + n - 1) % n] * 3 + r;
    g.sync();
    int *t = a;
    a = b;
    b = t;
  }
  int s = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), 1, cg::plus<int>());
  if (g.thread_rank() == 0)
    a[0] += s;
}

int main() {
  int n = 1 << 20, per, sm;
  int *a = varied<int>(n), *b = zeros<int>(n);
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per, k, 256, 0));
  CHECK(cudaDeviceGetAttribute(&sm, cudaDevAttrMultiProcessorCount, 0));
  void *args[] = {&a, &b, &n};
  CHECK(cudaLaunchCooperativeKernel((void *)k, per * sm, 256, args));
  printHash("a", a, n * 4);
}
