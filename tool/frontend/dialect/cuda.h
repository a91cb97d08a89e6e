// The toolkit's header, and the older forms of the calls that CUDA 13 changed.
#pragma once

#include_next <cuda.h>

#if defined(__cplusplus) && CUDA_VERSION >= 13000
extern "C++" {
CUresult cuCtxCreate(CUcontext *pctx, unsigned flags, CUdevice dev);
CUresult cuMemAdvise(CUdeviceptr devPtr, size_t count, CUmem_advise advice, CUdevice device);
CUresult cuMemPrefetchAsync(CUdeviceptr devPtr, size_t count, CUdevice dstDevice, CUstream hStream);
}
#endif
