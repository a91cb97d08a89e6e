// RUN: %compile
// RUN: %unchanged 1 0 %t
// A kernel updates one field of pinned records while the host updates the other, and a second
// kernel only reads a shared managed table that the host reads too.
#include "waiting.h"

struct Record {
  int device, host;
};

__global__ void mark(Record *r) { r[GLOBAL_INDEX].device = GLOBAL_INDEX; }

__global__ void use(const int *table, int *out) { out[GLOBAL_INDEX] = table[GLOBAL_INDEX] * 2; }

int main() {
  const int n = 4096;
  Record *r = pinned<Record>(n);
  int *table, *out = dev<int>(n), concurrent;
  long total = 0;
  cudaStream_t s = stream();
  CHECK(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0));
  CHECK(cudaMallocManaged(&table, n * 4));
  for (int i = 0; i < n; i++)
    table[i] = i;
  mark<<<16, 256, 0, s>>>(r);
  use<<<16, 256, 0, s>>>(table, out);
  CHECK(cudaGetLastError());
  if (!concurrent)
    CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < n; i++) {
    ((volatile Record *)r)[i].host = -i;
    total += table[i];
  }
  CHECK(cudaStreamSynchronize(s));
  printf("%ld\n", total);
  show("r", r, n * 8);
  printHash("out", out, n * 4);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(r));
  release(table, out);
}
