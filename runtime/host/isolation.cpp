#include "runtime/host/isolation.h"

#include "runtime/host/process.h"

#include <cfenv>
#include <csignal>
#include <sys/mman.h>
#include <ucontext.h>

namespace cuvet::runtime {
namespace {

constexpr size_t kLargeStackBytes = size_t{8} << 20;

/// At the foot of the large stack, to keep it off the small one.
struct Switch {
  void (*work)(void *);
  void *argument;
  ucontext_t inner;
  ucontext_t outer;
};
constinit thread_local Switch *latest = nullptr;

bool hasRoomOnStack() {
  constexpr uint64_t kEnough = uint64_t{1} << 20;
  const auto [low, bytes] = threadStack();
  const uint64_t left = addressOf(__builtin_frame_address(0)) - low;
  return left >= kEnough && left < bytes;
}

} // namespace

bool runOnLargeStack(void (*work)(void *), void *argument) {
  void *memory = mmap(nullptr, kLargeStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED)
    return false;
  auto *contexts = latest = static_cast<Switch *>(memory);
  contexts->work = work;
  contexts->argument = argument;
  getcontext(&contexts->inner);
  contexts->inner.uc_stack = {.ss_sp = contexts + 1, .ss_size = kLargeStackBytes - sizeof(Switch)};
  contexts->inner.uc_link = &contexts->outer;
  makecontext(&contexts->inner, [] { latest->work(latest->argument); }, 0);
  swapcontext(&contexts->outer, &contexts->inner);
  munmap(memory, kLargeStackBytes);
  return true;
}

void runIsolated(void (*work)(void *), void *argument) {
  std::fenv_t arithmetic;
  std::fegetenv(&arithmetic);
  std::fesetenv(FE_DFL_ENV);
  sigset_t tooLarge;
  sigset_t before;
  sigemptyset(&tooLarge);
  sigaddset(&tooLarge, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &tooLarge, &before);
  if (hasRoomOnStack() || !runOnLargeStack(work, argument))
    work(argument);
  if (const timespec now{}; sigismember(&before, SIGXFSZ) == 0)
    sigtimedwait(&tooLarge, nullptr, &now);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  std::fesetenv(&arithmetic);
}

} // namespace cuvet::runtime
