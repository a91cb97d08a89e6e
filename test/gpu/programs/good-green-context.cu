// REQUIRES: sm_90
// RUN: %compile -lcuda
// RUN: %unchanged 0 0 %t
// Waiting for the primary context also waits for its green contexts.
#include "programs.h"

#include <cuda.h>

int main() {
  CUcontext primary, inner;
  CUgreenCtx green;
  CUdevResource all, part;
  CUdevResourceDesc desc;
  CUstream s;
  CUdeviceptr d;
  unsigned groups = 1, h = 0;
  CHECK(cuInit(0));
  CHECK(cuDevicePrimaryCtxRetain(&primary, 0));
  CHECK(cuCtxSetCurrent(primary));
  CHECK(cuMemAlloc(&d, 64));
  CHECK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  CHECK(cuDevSmResourceSplitByCount(&part, &groups, &all, nullptr, 0, 16));
  CHECK(cuDevResourceGenerateDesc(&desc, &part, 1));
  CHECK(cuGreenCtxCreate(&green, desc, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  CHECK(cuCtxFromGreenCtx(&inner, green));
  CHECK(cuCtxSetCurrent(inner));
  CHECK(cuStreamCreate(&s, CU_STREAM_NON_BLOCKING));
  CHECK(cuMemsetD32Async(d, 7, 16, s));
  CHECK(cuCtxSetCurrent(primary));
  CHECK(cuCtxSynchronize());
  CHECK(cuMemcpyDtoH(&h, d, sizeof h));
  CHECK(cuStreamDestroy(s));
  CHECK(cuGreenCtxDestroy(green));
  CHECK(cuMemFree(d));
  return h == 7 ? 0 : 3;
}
