// Looks symbols up as the loader would without libcuvet.so, whose own `dlsym` is a hook.
#pragma once

#include <atomic>
#include <dlfcn.h>
#include <utility>

#define EXPORT extern "C" [[gnu::visibility("default")]]

namespace cuvet::runtime {

constexpr const char *kDriverLibrary = "libcuda.so.1";

using Dlsym = void *(*)(void *handle, const char *name);

/// The C library's `dlsym`. Safe before any constructor has run.
Dlsym realDlsym() noexcept;

/// A symbol of a library that is already loaded, globally or not. The library then stays loaded.
void *symbolIn(const char *library, const char *name);

/// The function of this name that libcuvet.so stands in front of.
template <class Function> struct Next {
  const char *name;
  std::atomic<Function *> found = nullptr;

  /// Null for a call that the lookup itself makes.
  Function *get() {
    Function *known = found.load(std::memory_order_relaxed);
    return known ? known : find();
  }

private:
  [[gnu::noinline]] Function *find() {
    constinit thread_local bool finding = false;
    if (!std::exchange(finding, true)) {
      found = reinterpret_cast<Function *>(realDlsym()(RTLD_NEXT, name));
      finding = false;
    }
    return found;
  }
};

} // namespace cuvet::runtime
