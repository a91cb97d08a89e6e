// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// CUB in a graph, with a partly filled output that is copied whole.
#include <cub/device/device_select.cuh>
__global__ void iota(int *p, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n)
    p[i] = i;
}
struct Rare {
  __host__ __device__ bool operator()(int v) const { return v % 100 == 0; }
};
int main() {
  const int n = 100003;
  int *in = dev<int>(n), *out = dev<int>(n), *count = dev<int>(1);
  size_t bytes = 0;
  auto s = stream();
  CHECK(cub::DeviceSelect::If(nullptr, bytes, in + 1, out, count, n - 1, Rare(), s));
  char *temp = dev<char>(bytes);
  auto g = capture(s, [&] {
    iota<<<n / 256 + 1, 256, 0, s>>>(in, n);
    CHECK(cub::DeviceSelect::If(temp, bytes, in + 1, out, count, n - 1, Rare(), s));
  });
  auto x = instantiate(g);
  for (int i = 0; i < 2; ++i)
    CHECK(cudaGraphLaunch(x, s));
  WANT(get(count, 1)[0] == 1000);
  WANT(get(out, n)[999] == 100000);
  release(x, g, s, in, out, count, temp);
}
