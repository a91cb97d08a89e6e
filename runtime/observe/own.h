// The CUDA objects that the runtime makes for itself, in the current context. Each may get an
// address that the program has had, whose record it then drops.
#pragma once

#include "runtime/state/allocation_map.h"

#include <cuda.h>

namespace cuvet::runtime {

/// A stream that waits for none of the program's. `context` is the current one.
CUstream ownStream(Handle context);
/// Both give zero if the driver refuses.
CUevent newOwnEvent();
Address allocateOwn(size_t bytes);

/// Reads device memory on that stream.
bool download(Handle context, Address from, std::span<std::byte> to);

} // namespace cuvet::runtime
