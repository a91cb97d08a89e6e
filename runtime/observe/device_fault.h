// Traces a sticky error back from the call that returned it to the launch that caused it.
#pragma once

#include "runtime/observe/call.h"

namespace cuvet::runtime {

/// Reports the current context's fault, the first time that it is seen.
void explainDeviceFault(Caller &caller, std::string_view call, Status status);

/// The words for an error that ends its context. Empty for any other status.
std::string_view describeSticky(Status status);
inline bool isSticky(Status status) { return status != 0 && !describeSticky(status).empty(); }

} // namespace cuvet::runtime
