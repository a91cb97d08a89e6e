// The CUDA objects that the runtime makes for itself, in the current context. Each may get an
// address that the program has had, whose record it then drops.
#pragma once

#include "runtime/state/allocation_map.h"

#include <cuda.h>

namespace cuvet::runtime {

/// Keeps this thread's calls from breaking a capture that another thread begins meanwhile.
class BesideCaptures {
public:
  BesideCaptures() { exchange(); }
  ~BesideCaptures() { exchange(); }
  BesideCaptures(const BesideCaptures &) = delete;
  BesideCaptures &operator=(const BesideCaptures &) = delete;

private:
  void exchange();

  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// Makes a context current for as long as it lives. The runtime's objects belong to a primary
/// context, and not to the green one that the thread may have, which can end sooner.
class InContext {
public:
  explicit InContext(Handle context);
  ~InContext();
  InContext(const InContext &) = delete;
  InContext &operator=(const InContext &) = delete;

  explicit operator bool() const { return pushed; }

private:
  bool pushed;
};

/// Loading a module or freeing memory waits for queued work, which may be waiting for the host.
/// Says whether all that might be has ended, which a `patient` caller gives a short time.
bool mayWaitForDevice(Handle context, bool patient);

/// Whether the device has this much memory, and a margin, for the runtime to take.
bool hasRoomFor(size_t bytes);

/// A stream that waits for none of the program's. `context` is the current one.
CUstream ownStream(Handle context);
/// Both give zero if the driver refuses.
CUevent newOwnEvent();
Address allocateOwn(size_t bytes);

/// Reads device memory on that stream.
bool download(Handle context, Address from, std::span<std::byte> to);

} // namespace cuvet::runtime
