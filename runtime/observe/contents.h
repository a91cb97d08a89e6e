// Finds reads of device buffers that nothing has written, for --deep.
//
// All between the first and the last byte that was copied in counts as written, and all of a buffer
// that a kernel may write. A download is reported only if it has no written byte, so padding and a
// partly filled buffer are not. Work whose writes cannot be seen may have written every buffer.
#pragma once

#include "runtime/observe/call.h"
#include "runtime/state/state.h"

namespace cuvet::runtime {

void checkContents(Call &call, const Movement &movement);
/// `footprint` is null for a kernel that is not instrumented.
void checkContents(Call &call, const LaunchRecord &launch, const ptx::Footprint *footprint);

} // namespace cuvet::runtime
