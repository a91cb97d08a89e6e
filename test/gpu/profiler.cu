// A profiler that starts after cuvet has used CUPTI finds its settings as usual, and gets its records.
// RUN: %nvcc -I%toolkit/extras/CUPTI/include -L%toolkit/extras/CUPTI/lib64 -lcupti \
// RUN:   -Xlinker -rpath=%toolkit/extras/CUPTI/lib64:%toolkit/lib64
// RUN: %t > %t.alone
// RUN: %cuvet run --output %t.report -- %t | diff - %t.alone
// RUN: cat %t.alone %t.report | FileCheck %s
// CHECK: 100 kernels timed
// CHECK: the program took CUPTI over
// CHECK: 0 errors, 0 warnings
#include "../../kernels/check.h"

#include <cupti.h>

__global__ void empty() {}

static int timed = 0;

static void give(uint8_t **buffer, size_t *bytes, size_t *mostRecords) {
  *bytes = 1 << 20;
  *buffer = static_cast<uint8_t *>(std::malloc(*bytes));
  *mostRecords = 0;
}

static void take(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t used) {
  CUpti_Activity *record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    const auto *kernel = reinterpret_cast<CUpti_ActivityKernel9 *>(record);
    timed += record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && kernel->end > kernel->start;
  }
  std::free(buffer);
}

int main() {
  CHECK(cudaFree(nullptr));
  CHECK(cuptiActivityRegisterCallbacks(give, take));
  size_t buffers = 0, bytes = sizeof buffers;
  CHECK(cuptiActivityGetAttribute(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_PRE_ALLOCATE_VALUE, &bytes, &buffers));
  CHECK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  for (int launch = 0; launch < 100; ++launch)
    empty<<<1, 1>>>();
  CHECK(cudaDeviceSynchronize());
  CHECK(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  std::printf("%d kernels timed, with %zu buffers for each context\n", timed, buffers);
}
