// The handlers of copies and fills, in every form.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/state.h"

#include <cuda.h>

namespace cuvet::runtime {

/// A call whose operands are its arguments.
Status onTransfer(Call &call);
Status onCopy2D(Call &call);
Status onCopy3D(Call &call);
Status onCopy3DPeer(Call &call);
Status onCopyBatch(Call &call);
Status onCopy3DBatch(Call &call);

Movement movementOf(const CUDA_MEMCPY3D &copy);

/// Checks work that a graph is about to do.
void checkMovement(Call &call, const Movement &movement);

/// Explains a call of the runtime API that has failed with this `cudaError_t`, perhaps before it
/// reached the driver.
void explainRuntimeFailure(const Arguments &arguments, int error);

/// Explains a fault of the host's at `address`, if the copy that this thread is inside caused it.
bool explainCopyFault(Caller &caller, Address address);

} // namespace cuvet::runtime
