// REQUIRES: sm_90
// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// Each phase makes a green context, runs the same runtime kernel with a __constant__ in it, and
// destroys it. The primary context runs it last.
#include "programs.h"
#include <cuda.h>
__constant__ int gain[2] = {3, 5};

__global__ void amplify(int **x) {
  (*x)[GLOBAL_INDEX] = (*x)[GLOBAL_INDEX] * gain[GLOBAL_INDEX % 2] % 1009 + 1;
}

int main() {
  int *x = varied<int>(4096), **t = zeros<int *>(1);
  CHECK(cudaMemcpy(t, &x, 8, cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  CUcontext primary;
  CHECK(cuCtxGetCurrent(&primary));
  for (unsigned sms : {16u, 32u}) {
    CUdevResource all, part;
    CUdevResourceDesc desc;
    CUgreenCtx green;
    CUcontext inner;
    CUstream s;
    unsigned groups = 1;
    CHECK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
    CHECK(cuDevSmResourceSplitByCount(&part, &groups, &all, nullptr, 0, sms));
    CHECK(cuDevResourceGenerateDesc(&desc, &part, 1));
    CHECK(cuGreenCtxCreate(&green, desc, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    CHECK(cuCtxFromGreenCtx(&inner, green));
    CHECK(cuCtxSetCurrent(inner));
    CHECK(cuGreenCtxStreamCreate(&s, green, CU_STREAM_NON_BLOCKING, 0));
    int *scratch;
    CHECK(cudaMalloc(&scratch, 16384));
    amplify<<<16, 256, 0, s>>>(t);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(scratch, x, 16384, cudaMemcpyDeviceToDevice, s));
    CHECK(cudaStreamSynchronize(s));
    printHash("scratch", scratch, 16384);
    CHECK(cudaFree(scratch));
    CHECK(cuStreamDestroy(s));
    CHECK(cuCtxSetCurrent(primary));
    CHECK(cuGreenCtxDestroy(green));
  }
  amplify<<<16, 256>>>(t);
  CHECK(cudaGetLastError());
  printHash("x", x, 16384);
  CHECK(cudaFree(x));
  CHECK(cudaFree(t));
}
