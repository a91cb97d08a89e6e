// Looks symbols up as the loader would without libcuvet.so, whose own `dlsym` is a hook.
#pragma once

namespace cuvet::runtime {

constexpr const char *kDriverLibrary = "libcuda.so.1";

using Dlsym = void *(*)(void *handle, const char *name);

/// The C library's `dlsym`. Safe before any constructor has run.
Dlsym realDlsym() noexcept;

/// A symbol of a library that is already loaded, globally or not. The library then stays loaded.
void *symbolIn(const char *library, const char *name);

} // namespace cuvet::runtime
