#include "runtime/host/stepper.h"

#include "runtime/host/process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <sys/syscall.h>

// The ends of libcuvet.so's own code, from the linker.
[[gnu::visibility("hidden")]] extern const char kOwnCodeBegin[] asm("__ehdr_start");
[[gnu::visibility("hidden")]] extern const char kOwnCodeEnd[] asm("_etext");

// The C library's own, as a sanitizer's would run its code at each step, in the middle of itself.
extern "C" int setAction(int, const struct sigaction *, struct sigaction *) asm("__sigaction");

namespace cuvet::runtime {
namespace {

constexpr greg_t kTrapFlag = 0x100;
/// Enough for an unoptimised getter and predicate.
constexpr unsigned kStepsToBranch = 64;
/// Enough for the first call of a function that sleeps, which the loader has yet to bind.
constexpr unsigned kStepsToSleep = 4000;

enum class Verdict : uint8_t { None, Polls, Reads };
enum class Opcode : uint8_t { Other, Branch, Call, Return, SystemCall, PushFlags };

constinit std::atomic<Verdict> verdict = Verdict::None;
struct sigaction previous;
constinit thread_local bool stepped = false;
unsigned steps;
unsigned depth; ///< Of the calls that were made since the load.

Opcode decode(const uint8_t *code) {
  constexpr std::array<uint8_t, 5> kPrefixes{0x2e, 0x3e, 0x66, 0xf2, 0xf3};
  while (std::ranges::count(kPrefixes, *code) != 0 || *code >> 4 == 4)
    ++code;
  if (code[0] >> 4 == 7 || (code[0] == 0x0f && code[1] >> 4 == 8))
    return Opcode::Branch;
  if (code[0] == 0xe8 || (code[0] == 0xff && (code[1] >> 3 & 7) == 2))
    return Opcode::Call;
  if (code[0] == 0x0f && code[1] == 0x05)
    return Opcode::SystemCall;
  if (code[0] == 0x9c)
    return Opcode::PushFlags;
  return code[0] == 0xc3 ? Opcode::Return : Opcode::Other;
}

/// Of the instruction that is about to run.
Verdict judge(const greg_t *registers) {
  const auto next = static_cast<uint64_t>(registers[REG_RIP]);
  if (++steps > (depth == 0 ? kStepsToBranch : kStepsToSleep) ||
      (next >= addressOf(kOwnCodeBegin) && next < addressOf(kOwnCodeEnd)))
    return Verdict::Reads;
  constexpr std::array<greg_t, 3> kSleeps{SYS_sched_yield, SYS_nanosleep, SYS_clock_nanosleep};
  switch (decode(at<const uint8_t>(next))) {
  case Opcode::Branch:
    return depth == 0 ? Verdict::Polls : Verdict::None;
  case Opcode::Call:
    ++depth;
    break;
  case Opcode::Return:
    depth -= depth != 0;
    break;
  // The thread must not be stepped into these, which could pass the trap flag on.
  case Opcode::SystemCall:
    return std::ranges::count(kSleeps, registers[REG_RAX]) != 0 ? Verdict::Polls : Verdict::Reads;
  case Opcode::PushFlags:
    return Verdict::Polls;
  case Opcode::Other:
    break;
  }
  return Verdict::None;
}

void onStep(int signal, siginfo_t *info, void *context) {
  if (!stepped) {
    if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN)
      previous.sa_sigaction(signal, info, context);
    return;
  }
  greg_t *registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
  const Verdict found = judge(registers);
  if (found == Verdict::None)
    return;
  registers[REG_EFL] &= ~kTrapFlag;
  setAction(SIGTRAP, &previous, nullptr);
  stepped = false;
  verdict = found;
}

/// A debugger would take each step for its own.
bool isTraced() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("TracerPid:"))
      return !line.ends_with("\t0");
  return false;
}

} // namespace

void startStepping(ucontext_t &context) {
  struct sigaction action{};
  action.sa_sigaction = onStep;
  action.sa_flags = SA_SIGINFO;
  if (sigismember(&context.uc_sigmask, SIGTRAP) != 0 || isTraced() ||
      setAction(SIGTRAP, &action, &previous) != 0) {
    verdict = Verdict::Polls;
    return;
  }
  steps = depth = 0;
  stepped = true;
  context.uc_mcontext.gregs[REG_EFL] |= kTrapFlag;
}

std::optional<bool> takePollVerdict() {
  const Verdict found = verdict.exchange(Verdict::None);
  return found == Verdict::None ? std::nullopt : std::optional(found == Verdict::Polls);
}

} // namespace cuvet::runtime
