// The functions of the C library that libcuvet.so stands in front of. Each passes its call on to
// the next library that has it, and may be called before any constructor has run.

#include "runtime/host/heap.h"
#include "runtime/host/loader.h"
#include "runtime/host/own_heap.h"
#include "runtime/host/process.h"
#include "runtime/host/segfault.h"
#include "runtime/intercept/masks.h"
#include "runtime/observe/host_access.h"
#include "runtime/observe/session.h"
#include "runtime/observe/watches.h"

#include <algorithm>
#include <csignal>
#include <dlfcn.h>

using namespace cuvet::runtime;

namespace {

constinit Next<void *(size_t) noexcept> nextMalloc{"malloc"};
constinit Next<void *(size_t, size_t) noexcept> nextCalloc{"calloc"};
constinit Next<void *(void *, size_t) noexcept> nextRealloc{"realloc"};
constinit Next<void(void *) noexcept> nextFree{"free"};
constinit Next<int(int, const struct sigaction *, struct sigaction *)> nextSigaction{"sigaction"};
constinit Next<int(void *, size_t, int)> nextProtect{"mprotect"};
constinit Next<int(void **, size_t, size_t)> nextAligned{"posix_memalign"};
constinit Next<sighandler_t(int, sighandler_t)> nextSignal{"signal"};

bool inOneFile(const void *left, const void *right) {
  Dl_info ofLeft{};
  Dl_info ofRight{};
  return dladdr(left, &ofLeft) != 0 && dladdr(right, &ofRight) != 0 &&
         ofLeft.dli_fbase == ofRight.dli_fbase;
}

// Early, so that no later lookup clears an error that the program has yet to read with dlerror.
[[gnu::constructor]] void prepare() {
  nextMalloc.get();
  nextCalloc.get();
  nextRealloc.get();
  nextFree.get();
  nextSigaction.get();
  nextSignal.get();
  nextProtect.get();
  nextAligned.get();
  usableSize(nullptr);
  marksOwnBlocks = inOneFile(reinterpret_cast<void *>(nextMalloc.get()),
                             realDlsym()(RTLD_NEXT, "malloc_usable_size"));
}

/// `call` allocates the number of bytes that it is given. Inlined, so as to see its caller's
/// caller.
template <class Call> [[gnu::always_inline]] inline void *allocate(size_t bytes, Call call) {
  const size_t trailer = ownTrailerBytes(bytes, addressOf(__builtin_return_address(0)));
  if (trailer == 0 && !tracksHeap.load(std::memory_order_relaxed)) [[likely]]
    return call(bytes);
  void *block = call(bytes + trailer);
  if (trailer != 0)
    markOwnBlock(block);
  else
    addHeapBlock(addressOf(block), bytes);
  return block;
}

void forget(void *block, bool freed) {
  if (tracksHeap.load(std::memory_order_relaxed))
    dropHeapBlock(addressOf(block));
  if (anyOwnBlocks.load(std::memory_order_relaxed))
    unmarkOwnBlock(block, freed);
}

} // namespace

EXPORT void *malloc(size_t bytes) noexcept {
  auto *function = nextMalloc.get();
  return function ? allocate(bytes, function) : nullptr;
}

EXPORT void *calloc(size_t count, size_t each) noexcept {
  auto *function = nextCalloc.get();
  if (size_t bytes = 0; function && !__builtin_mul_overflow(count, each, &bytes))
    return allocate(bytes, [&](size_t total) { return function(1, total); });
  return function ? function(count, each) : nullptr;
}

EXPORT void *realloc(void *block, size_t bytes) noexcept {
  auto *function = nextRealloc.get();
  if (!function)
    return nullptr;
  // A block of the driver's must not leave its pointers behind.
  if (block && ownTrailerBytes(bytes, addressOf(__builtin_return_address(0))) != 0 && bytes != 0) {
    void *moved = allocate(bytes, nextMalloc.get());
    if (!moved)
      return nullptr;
    __builtin_memcpy(moved, block, std::min(bytes, usableSize(block)));
    forget(block, true);
    nextFree.get()(block);
    return moved;
  }
  forget(block, bytes == 0);
  return bytes == 0 ? function(block, 0)
                    : allocate(bytes, [&](size_t total) { return function(block, total); });
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t bytes) noexcept {
  int error = 0;
  allocate(bytes, [&](size_t total) {
    error = nextAligned.get()(block, alignment, total);
    return error == 0 ? *block : nullptr;
  });
  return error;
}

EXPORT void free(void *block) noexcept {
  if (mayBeWatched(addressOf(block)))
    shielded([&] { checkHostFree(addressOf(block)); });
  forget(block, true);
  if (auto *function = nextFree.get())
    function(block);
}

// A program that asks may use all of it.
// NOLINTNEXTLINE(readability-identifier-naming)
EXPORT size_t malloc_usable_size(void *block) noexcept {
  const size_t bytes = usableSize(block);
  if (heapBlockAt(addressOf(block)))
    addHeapBlock(addressOf(block), bytes);
  return bytes;
}

EXPORT int mprotect(void *pages, size_t bytes, int access) noexcept {
  if (tracksHeap.load(std::memory_order_relaxed) && !OwnHeapScope::isActive())
    shielded([&] { beforeProtecting(addressOf(pages), bytes); });
  return nextProtect.get()(pages, bytes, access);
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old) noexcept {
  if (action && number != SIGSEGV)
    beforeBlocking(&action->sa_mask, __builtin_return_address(0));
  const SteppedAside aside(number);
  return nextSigaction.get()(number, action, old);
}

EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  const SteppedAside aside(number);
  return nextSignal.get()(number, handler);
}
