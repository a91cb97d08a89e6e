// The handlers of calls that load code and look kernels up, which tie each kernel to its PTX.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/kernel.h"

namespace cuvet::runtime {

Status onLoadImage(Call &call);
Status onLoadFile(Call &call);
Status onUnload(Call &call);
Status onLibraryGetModule(Call &call);
/// Looks a kernel up by name, in a module or a library.
Status onGetKernel(Call &call);
Status onKernelGetFunction(Call &call);

/// The kernel behind a CUfunction or a CUkernel, with its parameters. Null if the driver has none.
std::shared_ptr<Kernel> kernelOf(Handle function);

} // namespace cuvet::runtime
