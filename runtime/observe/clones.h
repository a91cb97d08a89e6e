// Has the driver compile the instrumented copy of a kernel, on its first launch in each context.
//
// The program's own modules are never changed, so any failure leaves it the original to run. The
// driver keeps what it compiles in its own cache, by content.
#pragma once

#include "runtime/state/state.h"

namespace cuvet::runtime {

// Both give null where there can be no copy, which is then told to the user.
std::shared_ptr<const ptx::Footprint> footprintOf(const std::shared_ptr<Kernel> &kernel,
                                                  const Context &context);
std::shared_ptr<const Clone> cloneOf(const CloneKey &key, const Context &context);

void noteInstrumented(Kernel &kernel);
/// Counts and names a kernel that runs with no checks inside, the first time that it does.
void noteUnchanged(Kernel &kernel, std::string_view reason);

} // namespace cuvet::runtime
