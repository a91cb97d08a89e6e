// The driver's functions that came after the newest version of CUDA that the hooks know.
//
// Their calls are passed on untouched, whatever their signature. A name is all that there is to go
// by: where it says that a call may order work, write memory or change who owns it, what the call
// could falsify is dropped.
#pragma once

#include <string_view>

namespace cuvet::runtime {

constexpr int kNewestKnownVersion = 13000;

/// Whether a symbol with no hook is the driver's, which has a newer form of it than is known.
bool hasNewerForm(const char *symbol);

/// Wraps those that the files loaded so far are linked with. If it is `late`, they may have
/// been called already.
void wrapLinked(bool late);

/// What the program is given in place of `real`.
void *wrapUnknown(std::string_view name, void *real);

} // namespace cuvet::runtime
