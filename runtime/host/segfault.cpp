#include "runtime/host/segfault.h"

#include "runtime/host/isolation.h"
#include "runtime/host/stepper.h"
#include "runtime/host/unwinder.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ucontext.h>
#include <utility>

namespace cuvet::runtime {
namespace {

constexpr greg_t kWriteFault = 2;

constinit std::atomic<bool> installed = false;
struct sigaction previous;
SegfaultFilter filter;
SegfaultExplainer explainer;

constinit thread_local bool explaining = false;

/// Starts at the faulting instruction, given as the address after it like all the others.
Stack stackFrom(uint64_t instruction) {
  Stack stack = captureStack();
  const std::span<const uint64_t> frames = stack.view();
  const auto first = std::ranges::find(frames, instruction);
  const auto callers = first == frames.end() ? first : std::next(first);
  stack.depth = std::copy(callers, frames.end(), stack.frames.begin() + 1) - stack.frames.begin();
  stack.frames[0] = instruction + 1;
  return stack;
}

Resume explainOnLargeStack(const Segfault &segfault, uint64_t instruction) {
  struct Job {
    const Segfault &segfault;
    Stack stack;
    Resume resume = Resume::No;
  } job{segfault, stackFrom(instruction)};
  explaining = true;
  runOnLargeStack(
      [](void *given) {
        Job &own = *static_cast<Job *>(given);
        own.resume = explainer(own.segfault, own.stack);
      },
      &job);
  explaining = false;
  return job.resume;
}

void handle(int signal, siginfo_t *info, void *context) {
  const int error = errno;
  const greg_t *registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
  const Segfault segfault{reinterpret_cast<uint64_t>(info->si_addr),
                          (registers[REG_ERR] & kWriteFault) != 0, previous.sa_handler != SIG_DFL};
  const bool sent = info->si_code <= 0;
  const Resume resume = !sent && !explaining && filter(segfault)
                            ? explainOnLargeStack(segfault, registers[REG_RIP])
                            : Resume::No;
  if (resume == Resume::Stepping)
    startStepping(*static_cast<ucontext_t *>(context));
  errno = error;
  if (resume != Resume::No)
    return;

  const struct sigaction next = previous;
  if (next.sa_flags & SA_RESETHAND)
    previous = {};
  if (next.sa_handler == SIG_DFL || (next.sa_handler == SIG_IGN && !sent)) {
    // On return the instruction faults again, and the core file shows it.
    installed = false;
    sigaction(signal, &next, nullptr);
    if (sent)
      raise(signal);
  } else if (next.sa_flags & SA_SIGINFO) {
    next.sa_sigaction(signal, info, context);
  } else if (next.sa_handler != SIG_IGN) {
    next.sa_handler(signal);
  }
}

void stepInFront() {
  sigaction(SIGSEGV, nullptr, &previous);
  struct sigaction action = previous;
  action.sa_sigaction = handle;
  action.sa_flags = static_cast<int>((action.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
  sigaction(SIGSEGV, &action, nullptr);
  installed = true;
}

} // namespace

void watchSegfaults(SegfaultFilter newFilter, SegfaultExplainer newExplainer) {
  static constinit std::atomic_flag started;
  if (started.test() || started.test_and_set())
    return;
  filter = newFilter;
  explainer = newExplainer;
  stepInFront();
}

SteppedAside::SteppedAside(int signal) : stepped(signal == SIGSEGV && installed.exchange(false)) {
  if (stepped)
    sigaction(SIGSEGV, &previous, nullptr);
}

SteppedAside::~SteppedAside() {
  if (stepped)
    stepInFront();
}

} // namespace cuvet::runtime
