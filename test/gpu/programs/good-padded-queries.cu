// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// Odd-sized managed, pinned and device buffers are advised, attached, prefetched and asked for
// their ranges.
#include "programs.h"
#include <cuda.h>

__global__ void inc(int *p, int n) {
  if (GLOBAL_INDEX < n)
    p[GLOBAL_INDEX] += GLOBAL_INDEX;
}

int main() {
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  for (int n : {25, 1025, 70001}) {
    int *m, *h, *d = zeros<int>(n);
    size_t b = n * 4ul;
    CHECK(cudaMallocManaged(&m, b, cudaMemAttachHost));
    CHECK(cudaMallocHost(&h, b));
    memset(m, 0, b);
    CHECK(cudaStreamAttachMemAsync(s, m, b, cudaMemAttachSingle));
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemAdvise(m, b, cudaMemAdviseSetPreferredLocation, gpu));
    CHECK(cudaMemPrefetchAsync(m, b, gpu, 0, s));
    inc<<<(n + 255) / 256, 256, 0, s>>>(m, n);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamAttachMemAsync(s, m, 0, cudaMemAttachHost));
    CHECK(cudaStreamSynchronize(s));
    int where = -9;
    CHECK(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributePreferredLocation, m, b));
    printf("%d %d", m[n - 1], where);
    for (int *p : {m, h, d}) {
      CUdeviceptr base = 0;
      size_t size = 0;
      CHECK(cuPointerGetAttribute(&base, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                  (CUdeviceptr)(p + n - 1)));
      CHECK(
          cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, (CUdeviceptr)(p + n - 1)));
      printf(" %d:%zu", base == (CUdeviceptr)p, size);
    }
    puts("");
    CHECK(cudaFree(m));
    CHECK(cudaFreeHost(h));
    CHECK(cudaFree(d));
  }
  CHECK(cudaStreamDestroy(s));
}
