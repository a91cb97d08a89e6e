#include "runtime/intercept/masks.h"

#include "runtime/host/heap.h"
#include "runtime/host/loader.h"
#include "runtime/host/signal_masks.h"
#include "runtime/observe/session.h"
#include "runtime/observe/watches.h"

namespace cuvet::runtime {

void beforeBlocking(const sigset_t *signals, void *caller) noexcept {
  if (signals && tracksHeap.load(std::memory_order_relaxed) &&
      noteBlocked(*signals, addressOf(caller)) && anyWatches())
    shielded([] { openPages(0, UINT64_MAX); });
}

} // namespace cuvet::runtime

using namespace cuvet::runtime;

namespace {

using Function = Word(Word, Word, Word, Word, Word, Word);

Word unlessUnblocked(Word how, Word signals) {
  return static_cast<int>(how) == SIG_UNBLOCK ? 0 : signals;
}

/// The C library runs a notification's function on a thread that blocks everything.
Word ofNotification(Word event) {
  static constexpr sigset_t kAll{{~0UL}};
  return event != 0 && at<const sigevent>(event)->sigev_notify == SIGEV_THREAD ? addressOf(&kAll)
                                                                               : 0;
}

} // namespace

// Under other names, so that one signature does for all. Each is looked up early, as it may first
// be called in a signal handler.
#define BLOCKS(symbol, signals)                                                                    \
  static constinit Next<Function> next_##symbol{#symbol};                                          \
  [[gnu::constructor]] static void find_##symbol() { next_##symbol.get(); }                        \
  EXPORT Function cuvet##symbol asm(#symbol);                                                      \
  Word cuvet##symbol(Word a, Word b, Word c, Word d, Word e, Word f) {                             \
    beforeBlocking(at<const sigset_t>(signals), __builtin_return_address(0));                      \
    [[clang::musttail]] return next_##symbol.get()(a, b, c, d, e, f);                              \
  }

// NOLINTBEGIN(readability-identifier-naming)
BLOCKS(pthread_sigmask, unlessUnblocked(a, b))
BLOCKS(sigprocmask, unlessUnblocked(a, b))
BLOCKS(pthread_attr_setsigmask_np, b)
BLOCKS(sigsuspend, a)
BLOCKS(ppoll, d)
BLOCKS(epoll_pwait, e)
BLOCKS(pselect, f)
BLOCKS(timer_create, ofNotification(b))
// NOLINTEND(readability-identifier-naming)
