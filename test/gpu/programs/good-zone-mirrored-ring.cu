// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// A ring buffer is mapped twice in a row, so that a record can wrap. One kernel writes across the
// seam, and the start is downloaded.
#include "waiting.h"
#include <cuda.h>

__global__ void put(int *p) { p[GLOBAL_INDEX] = GLOBAL_INDEX + 1; }

int main() {
  CHECK(cudaFree(0));
  CUmemAllocationProp p{};
  p.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  p.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  size_t n;
  CUdeviceptr v;
  CUmemGenericAllocationHandle h;
  CUmemAccessDesc a{p.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CHECK(cuMemGetAllocationGranularity(&n, &p, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CHECK(cuMemAddressReserve(&v, 2 * n, 0, 0, 0));
  CHECK(cuMemCreate(&h, n, &p, 0));
  CHECK(cuMemMap(v, n, 0, h, 0));
  CHECK(cuMemMap(v + n, n, 0, h, 0));
  CHECK(cuMemSetAccess(v, 2 * n, &a, 1));
  CHECK(cudaMemset((void *)(v + n + 8192), 3, 4096));
  CHECK(cudaDeviceSynchronize());
  printHash("filled", (void *)(v + 8192), 4096);
  put<<<8, 256>>>((int *)(v + n - 4096));
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  printHash("start", (void *)v, 4096);
  printHash("record", (void *)(v + n - 4096), 8192);
  CHECK(cuMemUnmap(v, n));
  CHECK(cuMemUnmap(v + n, n));
  CHECK(cuMemRelease(h));
  CHECK(cuMemAddressFree(v, 2 * n));
}
