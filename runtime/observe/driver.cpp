#include "runtime/observe/driver.h"

#include "runtime/observe/session.h"

namespace cuvet::runtime {

Handle currentContextHandle() {
  CUcontext context = nullptr;
  DRIVER(cuCtxGetCurrent)(&context);
  return primaryOf(addressOf(context));
}

Handle primaryOf(Handle context) {
  if (!session().hasGreenContexts.load(std::memory_order_relaxed))
    return context;
  const LockedState state;
  const auto green = state->greenContexts.find(context);
  return green == state->greenContexts.end() ? context : state->primaryContexts[green->second];
}

Context currentContext() {
  Context context{.handle = currentContextHandle()};
  if (const LockedState state; state->contexts.contains(context.handle))
    return state->contexts[context.handle];
  if (DRIVER(cuCtxGetDevice)(&context.device) != CUDA_SUCCESS)
    return context;
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute)(&value, which, context.device);
    return value;
  };
  context.architecture = (10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
                         attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  context.multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  context.pageableAccess = attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
  context.concurrentManagedAccess = attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0;
  return LockedState()->contexts.try_emplace(context.handle, context).first->second;
}

Space probe(Address address) {
  unsigned type = 0;
  unsigned managed = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  std::array<void *, 2> values{&type, &managed};
  if (DRIVER(cuPointerGetAttributes)(attributes.size(), attributes.data(), values.data(),
                                     address) != CUDA_SUCCESS ||
      type == 0)
    return Space::Unknown;
  if (managed != 0)
    return Space::Managed;
  return type == CU_MEMORYTYPE_HOST ? Space::Pinned : Space::Device;
}

bool isCapturing(Handle stream) {
  if (session().captures == 0 || stream == addressOf(CU_STREAM_LEGACY))
    return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  DRIVER(cuStreamIsCapturing)(at<CUstream_st>(stream), &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

Handle streamKey(Handle stream) {
  constinit thread_local char thread = 0;
  return stream == addressOf(CU_STREAM_PER_THREAD) ? addressOf(&thread) : stream;
}

} // namespace cuvet::runtime
