// RUN: %compile
// RUN: %unchanged 1 0 %t
// Inline PTX with its own scopes, labels, predicated loads and exit, beside alloca and shared
// addresses.
#include "programs.h"
#include <alloca.h>

__device__ __forceinline__ int loadIf(const int *p, bool ok) {
  int v = 0;
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.L2::128B.b32 %0, [%1]; }"
               : "+r"(v)
               : "l"(p), "r"((int)ok));
  return v;
}

__device__ __forceinline__ int rowSum(const int *p, int n) {
  int s;
  asm volatile("{\n.reg .pred p;\n.reg .b64 a;\n.reg .b32 k, v;\nmov.b64 a, %1;\nmov.b32 k, "
               "%2;\nmov.b32 %0, 0;\nAGAIN:\nld.global.b32 v, [a];\nadd.s32 %0, %0, v;\nadd.s64 a, "
               "a, 4;\nsub.s32 k, k, 1;\nsetp.gt.s32 p, k, 0;\n@p bra AGAIN;\n}"
               : "=r"(s)
               : "l"(p), "r"(n));
  return s;
}

__global__ void k(const int *a, const int *b, int *y, int n, int m) {
  __shared__ int tile[128];
  int i = GLOBAL_INDEX, v = loadIf(a + i, i < n);
  asm volatile(
      "st.shared.b32 [%0], %1;" ::"r"((unsigned)__cvta_generic_to_shared(tile + (threadIdx.x ^ 5))),
      "r"(v)
      : "memory");
  __syncthreads();
  if (i >= n)
    asm volatile("exit;");
  int *t = (int *)alloca(m * sizeof(int));
  for (int j = 0; j < m; j++)
    t[j] = tile[(threadIdx.x + j) % 128];
  y[i] = t[i % m] + rowSum(a, 1 + i % 9) + rowSum(b + i, 3);
}

int main() {
  int *a = varied<int>(1000), *b = varied<int>(1002), *y = zeros<int>(1000);
  k<<<8, 128>>>(a, b, y, 1000, 12);
  CHECK(cudaGetLastError());
  printHash("y", y, 4000);
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
  CHECK(cudaFree(y));
}
