#include "runtime/host/loader.h"

#include <atomic>
#include <dlfcn.h>

namespace cuvet::runtime {

Dlsym realDlsym() noexcept {
  static constinit std::atomic<Dlsym> real = nullptr;
  if (!real.load(std::memory_order_relaxed))
    real = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  return real;
}

void *symbolIn(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? realDlsym()(handle, name) : nullptr;
}

} // namespace cuvet::runtime
