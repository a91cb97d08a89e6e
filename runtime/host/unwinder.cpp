#include "runtime/host/unwinder.h"

#include "runtime/host/driver_code.h"
#include "runtime/host/process.h"

#include <atomic>
#include <dlfcn.h>
#include <filesystem>

namespace cuvet::runtime {
namespace {

/// `unw_backtrace`, which writes pointers where a Stack has integers of the same size.
using Backtrace = int (*)(uint64_t *frames, int capacity);

Backtrace loadUnwinder() {
  const std::optional<LoadedFile> self = loadedFileAt(reinterpret_cast<uint64_t>(&loadUnwinder));
  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::canonical(self ? self->path : "", error).parent_path();
  void *library = dlopen((folder / CUVET_UNWINDER).c_str(), RTLD_NOW | RTLD_LOCAL);
  void *function = library ? dlsym(library, "unw_backtrace") : nullptr;
  noteDriverCode(addressOf(function));
  return reinterpret_cast<Backtrace>(function);
}

// No guard of a static's, for which a thread inside the loader could wait on one that needs it.
Backtrace unwinder() {
  static constinit std::atomic<Backtrace> backtrace = nullptr;
  static constinit std::atomic<bool> tried = false;
  if (!tried.load(std::memory_order_acquire)) {
    backtrace = loadUnwinder();
    tried = true;
  }
  return backtrace;
}

} // namespace

bool canUnwind() { return unwinder() != nullptr; }

Stack captureStack() {
  Stack stack;
  if (const Backtrace backtrace = unwinder())
    stack.depth = std::max(backtrace(stack.frames.data(), Stack::kMaxFrames), 0);
  return stack;
}

} // namespace cuvet::runtime
