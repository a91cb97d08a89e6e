// Finds reads of device buffers that nothing has written, for --deep.
//
// A buffer counts as written once any byte of it may have been, so padding and a partly filled
// buffer are never reported. Work whose writes cannot be seen may have written every buffer.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

void checkContents(Call &call, const Movement &movement);
/// `footprint` is null for a kernel that is not instrumented.
void checkContents(Call &call, const LaunchRecord &launch, const ptx::Footprint *footprint);

} // namespace cuvet::runtime
