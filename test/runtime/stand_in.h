// What the stand-in driver offers beyond CUDA. Its kernels do nothing, so a test says what they
// did.
#pragma once

#include <cuda.h>

extern "C" {
/// Makes the current context fail from its next wait on, as a kernel's fault does.
void standInFault(CUresult error);
/// Writes a byte of device memory, unseen by any hook.
void standInWrite(CUdeviceptr address);
/// The bytes that the driver has given out and not got back.
size_t standInUsed();
/// The PTX of the module whose kernel was launched, or put in a graph, last.
const char *standInLastPtx();
}

/// What cuMemPoolImportPointer finds in the data of an export.
struct StandInExport {
  size_t bytes = 0;
  CUdeviceptr address = 0; ///< Set by the import.
};

/// The driver's own version, which has brought a cuMemFree_v3 of another signature.
constexpr int kStandInFuture = 13090;

/// Each device has this much.
constexpr size_t kStandInCapacity = size_t{1} << 30;
