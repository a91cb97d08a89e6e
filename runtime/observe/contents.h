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

/// A buffer that was mostly unwritten when a kernel that reads it was launched.
struct BlankArgument {
  Allocation allocation;
  bool writtenByLaunch = false;
};
/// By the offset of each pointer.
using BlankArguments = std::map<size_t, BlankArgument>;

/// Before the driver has the launch. `footprint` is null for a kernel that is not instrumented.
BlankArguments noteWrites(const LaunchRecord &launch, const ptx::Footprint *footprint);
/// Reports a load from one of those buffers, if the kernel is certain to use its value.
void checkContents(Call &call, const LaunchRecord &launch, BlankArguments blank);

} // namespace cuvet::runtime
