// RUN: %compile -rdc=true
// RUN: %unchanged 0 1 %t
#include "programs.h"

// One kernel, with no PTX, waits for a word from the host.
__global__ void serve(volatile int *request, int *out) {
  for (long long t = clock64(); !*request && clock64() - t < 2000000000LL;) {
  }
  *out = *request;
}
int main() {
  int *out = zeros<int>(1), *request = pinned<int>(1);
  auto s = stream();
  serve<<<1, 1, 0, s>>>(request, out);
  *(volatile int *)request = 7;
  WANT(get(out, 1)[0] == 7);
  release(s, out);
  CHECK(cudaFreeHost(request));
}
