#include "runtime/observe/own.h"

#include "runtime/observe/driver.h"
#include "runtime/observe/kernel_arguments.h"
#include "runtime/observe/session.h"

#include <thread>

namespace cuvet::runtime {

void BesideCaptures::exchange() { DRIVER(cuThreadExchangeStreamCaptureMode)(&mode); }

InContext::InContext(Handle context)
    : pushed(DRIVER(cuCtxPushCurrent)(at<CUctx_st>(context)) == CUDA_SUCCESS) {}

InContext::~InContext() {
  if (CUcontext popped = nullptr; pushed)
    DRIVER(cuCtxPopCurrent)(&popped);
}

bool hasRoomFor(size_t bytes) {
  constexpr size_t kMargin = size_t{32} << 20;
  size_t free = 0;
  size_t total = 0;
  // A program that has filled the device will want back what it frees.
  return DRIVER(cuMemGetInfo)(&free, &total) == CUDA_SUCCESS && free >= bytes + kMargin &&
         (!session().ranOutOfMemory || free > total / 2);
}

bool mayWaitForDevice(Handle context, bool patient) {
  using namespace std::chrono_literals;
  const Handle perThread = addressOf(CU_STREAM_PER_THREAD);
  std::set<Handle> streams;
  std::chrono::milliseconds patience = 2s;
  {
    const LockedState state;
    // Not one that is destroyed, nor another thread's own.
    const auto canQuery = [&](Handle key) {
      const Allocation *stream = state->handles.find(key);
      const bool can = key == streamKey(perThread) || key == addressOf(CU_STREAM_LEGACY) ||
                       (stream && stream->life == Life::Live);
      if (can)
        streams.insert(key == streamKey(perThread) ? perThread : key);
      return can;
    };
    for (const LaunchLog::Waiting &launch : state->launches.waiting())
      if (launch.context == context && !canQuery(launch.stream))
        return false;
    for (const LaunchRecord &launch : state->launches.unfinished(context)) {
      bool pinned = false;
      forEachWord(launch.arguments, [&](size_t, Word word) {
        const Allocation *buffer = state->memory.find(word);
        pinned |= buffer && buffer->space == Space::Pinned;
      });
      if (!launch.kernel || !launch.kernel->hasPtx || pinned)
        canQuery(launch.stream);
    }
    // A kernel that does wait for the host may have a watchdog.
    if (state->launches.anyMayWait() && session().hasHostMemory)
      patience = 50ms;
    // Any stream may be held up by a callback, a value or a semaphore.
    if (state->history.hasCallbacks || session().orderHidden) {
      streams.insert({perThread, addressOf(CU_STREAM_LEGACY)});
      state->handles.forEach([&](const Allocation &stream) {
        if (stream.family == Family::Stream && stream.life == Life::Live &&
            stream.context == context)
          streams.insert(stream.base);
      });
    }
  }
  // After one wait in vain, the program is taken to have such kernels.
  const auto deadline = std::chrono::steady_clock::now() +
                        (!patient || LockedState()->contexts[context].waitedInVain ? 0s : patience);
  for (const Handle stream : streams)
    while (DRIVER(cuStreamQuery)(at<CUstream_st>(stream)) == CUDA_ERROR_NOT_READY) {
      if (std::chrono::steady_clock::now() >= deadline) {
        LockedState()->contexts[context].waitedInVain |= patient;
        return false;
      }
      std::this_thread::sleep_for(100us);
    }
  return true;
}

CUstream ownStream(Handle context) {
  if (const Handle known = LockedState()->contexts[context].ownStream)
    return at<CUstream_st>(known);
  const InContext inContext(context);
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
  const BesideCaptures beside;
  CUdeviceptr address = 0;
  if (!hasRoomFor(bytes) || DRIVER(cuMemAlloc)(&address, bytes) != CUDA_SUCCESS)
    return 0;
  LockedState()->memory.forget(address, bytes);
  return address;
}

bool download(Handle context, Address from, std::span<std::byte> to) {
  const BesideCaptures beside;
  CUstream stream = ownStream(context);
  return DRIVER(cuMemcpyDtoHAsync)(to.data(), from, to.size(), stream) == CUDA_SUCCESS &&
         DRIVER(cuStreamSynchronize)(stream) == CUDA_SUCCESS;
}

} // namespace cuvet::runtime
