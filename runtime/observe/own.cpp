#include "runtime/observe/own.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/session.h"

namespace cuvet::runtime {

CUstream ownStream(Handle context) {
  if (const Handle known = LockedState()->contexts[context].ownStream)
    return at<CUstream_st>(known);
  CUstream stream = nullptr;
  DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING);
  const LockedState state;
  state->handles.forget(addressOf(stream), 1);
  Handle &known = state->contexts[context].ownStream;
  if (known == 0)
    known = addressOf(stream);
  return at<CUstream_st>(known);
}

CUevent newOwnEvent() {
  CUevent event = nullptr;
  if (DRIVER(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
    return nullptr;
  LockedState()->handles.forget(addressOf(event), 1);
  return event;
}

Address allocateOwn(size_t bytes) {
  CUdeviceptr address = 0;
  if (DRIVER(cuMemAlloc)(&address, bytes) != CUDA_SUCCESS)
    return 0;
  LockedState()->memory.forget(address, bytes);
  return address;
}

bool download(Handle context, Address from, std::span<std::byte> to) {
  CUstream stream = ownStream(context);
  return DRIVER(cuMemcpyDtoHAsync)(to.data(), from, to.size(), stream) == CUDA_SUCCESS &&
         DRIVER(cuStreamSynchronize)(stream) == CUDA_SUCCESS;
}

} // namespace cuvet::runtime
