// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// Aligned carving, a swizzled address, a union, ping-pong, async copies and a local array.
#include <cuda_pipeline.h>
__global__ void work(const int4 *in, int *out, int n) {
  extern __shared__ char raw[];
  __shared__ union {
    int words[256];
    unsigned char bytes[1024];
  } u;
  int t = threadIdx.x;
  int4 *stage = (int4 *)(((uintptr_t)raw + 1023) & ~uintptr_t(1023));
  int *a = (int *)(stage + n), *b = a + n;
  __pipeline_memcpy_async(stage + t, in + t, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  unsigned address = (unsigned)__cvta_generic_to_shared(a) + 4 * t;
  address ^= (t >> 5 & 7) << 4;
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(stage[n - 1 - t].w + 1) : "memory");
  __syncthreads();
  for (int d = 1; d < n; d *= 2) {
    b[t] = a[t] + (t >= d ? a[t - d] : 0);
    __syncthreads();
    int *x = a;
    a = b;
    b = x;
  }
  u.words[t] = a[t] - 1;
  __syncthreads();
  __align__(16) unsigned char local[48];
  for (int i = 0; i < 3; ++i)
    ((int4 *)local)[i] = make_int4(0, 0, 0, 0);
  local[(t * 7 + n) % 48] = u.bytes[4 * t];
  int sum = 0;
  for (int i = 0; i < n / 16 * 3; ++i)
    sum += local[i];
  out[t] = sum;
}
int main() {
  int4 *in = zeros<int4>(256);
  int *out = dev<int>(256);
  CHECK(cudaFuncSetAttribute(work, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  for (int bytes : {1024 + 256 * 24, 100000}) {
    work<<<1, 256, bytes>>>(in, out, 256);
    auto v = get(out, 256);
    for (int i = 0; i < 256; ++i)
      WANT(v[i] == i);
  }
  release(in, out);
}
