// The functions of the C library that libcuvet.so stands in front of. Each passes its call on to
// the next library that has it, and may be called before any constructor has run.

#include "runtime/host/heap.h"
#include "runtime/host/loader.h"
#include "runtime/host/process.h"
#include "runtime/host/segfault.h"
#include "runtime/observe/host_access.h"
#include "runtime/observe/session.h"

#include <csignal>
#include <dlfcn.h>

using namespace cuvet::runtime;

namespace {

constinit Next<void *(size_t) noexcept> nextMalloc{"malloc"};
constinit Next<void *(size_t, size_t) noexcept> nextCalloc{"calloc"};
constinit Next<void *(void *, size_t) noexcept> nextRealloc{"realloc"};
constinit Next<void(void *) noexcept> nextFree{"free"};
constinit Next<int(int, const struct sigaction *, struct sigaction *)> nextSigaction{"sigaction"};
constinit Next<sighandler_t(int, sighandler_t)> nextSignal{"signal"};

// Early, so that no later lookup clears an error that the program has yet to read with dlerror.
[[gnu::constructor]] void prepare() {
  nextMalloc.get();
  nextCalloc.get();
  nextRealloc.get();
  nextFree.get();
  nextSigaction.get();
  nextSignal.get();
}

template <class Function, class... Parameters>
void *allocate(Next<Function> &next, size_t bytes, Parameters... arguments) {
  Function *function = next.get();
  if (!function)
    return nullptr;
  if (!tracksHeap.load(std::memory_order_relaxed)) [[likely]]
    return function(arguments...);
  void *block = function(arguments...);
  addHeapBlock(addressOf(block), bytes);
  return block;
}

} // namespace

EXPORT void *malloc(size_t bytes) noexcept { return allocate(nextMalloc, bytes, bytes); }

EXPORT void *calloc(size_t count, size_t bytes) noexcept {
  return allocate(nextCalloc, count * bytes, count, bytes);
}

EXPORT void *realloc(void *block, size_t bytes) noexcept {
  dropHeapBlock(addressOf(block));
  return allocate(nextRealloc, bytes, block, bytes);
}

EXPORT void free(void *block) noexcept {
  if (mayBeWatched(addressOf(block)))
    shielded([&] { checkHostFree(addressOf(block)); });
  if (tracksHeap.load(std::memory_order_relaxed))
    dropHeapBlock(addressOf(block));
  if (auto *function = nextFree.get())
    function(block);
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old) noexcept {
  const SteppedAside aside(number);
  return nextSigaction.get()(number, action, old);
}

EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  const SteppedAside aside(number);
  return nextSignal.get()(number, handler);
}
