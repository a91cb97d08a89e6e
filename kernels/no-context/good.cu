// The worker thread makes the context current first.
// nvcc: -lcuda
#include "../check.h"

#include <cuda.h>
#include <thread>

int main() {
  CUcontext context = nullptr;
  CUdeviceptr counters = 0;
  CHECK(cuInit(0));
  CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  CHECK(cuCtxSetCurrent(context));
  CHECK(cuMemAlloc(&counters, 64));
  std::thread([&] {
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuMemsetD8(counters, 0, 64));
  }).join();
  CHECK(cuMemFree(counters));
}
