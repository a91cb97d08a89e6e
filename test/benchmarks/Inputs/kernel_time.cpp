// Adds up the time that a program's kernels take on the device, for overhead.py --kernel-time:
//   nvcc -shared -Xcompiler -fPIC -cudart none kernel_time.cpp -lcupti -o kernel_time.so
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cupti.h>

static std::atomic<uint64_t> nanoseconds;

static void provide(uint8_t **buffer, size_t *bytes, size_t *mostRecords) {
  *bytes = size_t{4} << 20;
  *buffer = static_cast<uint8_t *>(std::malloc(*bytes));
  *mostRecords = 0;
}

static void consume(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t bytes) {
  CUpti_Activity *record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, bytes, &record) == CUPTI_SUCCESS) {
    const auto *kernel = reinterpret_cast<CUpti_ActivityKernel9 *>(record);
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && kernel->start != 0)
      nanoseconds += kernel->end - kernel->start;
  }
  std::free(buffer);
}

extern "C" int InitializeInjection() {
  cuptiActivityRegisterCallbacks(provide, consume);
  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  std::atexit([] {
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    std::printf("\nfigure kernel-ms %f\n", nanoseconds / 1e6);
  });
  return 1;
}
