// REQUIRES: alone
// RUN: %compile -lcuda
// RUN: %unchanged 0 0 %t
// A cache fills the device. It evicts two 6 MiB entries to make room for a plug-in module with a 4
// MiB table.
#include "waiting.h"
#include <cuda.h>
#include <string>

std::string text(int bytes) {
  return ".version 8.0\n.target sm_90\n.address_size 64\n.visible .global .align 4 .b8 g[" +
         std::to_string(bytes) + "];\n.visible .entry k() { st.global.u32 [g], 77; ret; }\n";
}

CUmodule plug(int bytes) {
  CUmodule m;
  CUfunction f;
  CUdeviceptr g;
  int v;
  CHECK(cuModuleLoadData(&m, text(bytes).c_str()));
  CHECK(cuModuleGetGlobal(&g, nullptr, m, "g"));
  CHECK(cuModuleGetFunction(&f, m, "k"));
  CHECK(cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
  CHECK(cuMemcpyDtoH(&v, g, 4));
  printf("%d\n", v);
  return m;
}

int main() {
  char *a = dev<char>(6 << 20), *b = dev<char>(6 << 20);
  CUmodule first = plug(64);
  std::vector<void *> cache;
  for (size_t n = size_t(4) << 30; n >= 2 << 20; n /= 2)
    for (void *p; cudaMalloc(&p, n) == cudaSuccess;)
      cache.push_back(p);
  cudaGetLastError();
  release(a, b);
  CHECK(cuModuleUnload(plug(4 << 20)));
  CHECK(cuModuleUnload(first));
  for (void *p : cache)
    release(p);
}
