#include "tool/frontend/workers.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <cstring>
#include <map>

#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuvet::frontend {
namespace {

/// A message is its size and its bytes.
constexpr size_t kHeaderBytes = sizeof(std::uint64_t);

constexpr int kOutOfMemory = 77;

/// `bytes`, or a cap that the user has set if that is lower.
std::uint64_t capped(std::uint64_t bytes) {
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit cap{}; getrlimit(resource, &cap) == 0)
      bytes = std::min<std::uint64_t>(bytes, cap.rlim_cur);
  return bytes;
}

/// Counts from what the child has inherited. A cap that the user has set stays in force.
void limitMemory(std::uint64_t bytes) {
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  const struct mallinfo2 heap = mallinfo2();
  data.rlim_cur = std::min<rlim_t>(data.rlim_cur, heap.arena + heap.hblkhd + bytes);
  setrlimit(RLIMIT_DATA, &data);
  std::set_new_handler([] { _exit(kOutOfMemory); });
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(kOutOfMemory); });
}

void prepareHeap(std::uint64_t limit) {
  // The heap of a second thread would grow by a system call for every page.
  mallopt(M_ARENA_MAX, 1);
  constexpr int kStep = 128 << 20;
  // What is reserved counts towards the limit.
  if (limit < std::uint64_t{4} * kStep)
    return;
  mallopt(M_TOP_PAD, kStep);
  mallopt(M_TRIM_THRESHOLD, 2 * kStep);
  // Huge pages spare most of the page faults, which take a twentieth of a parse.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  char *const start = static_cast<char *>(sbrk(0));
  void *volatile block = std::malloc(24 << 20);
  madvise(start, static_cast<char *>(sbrk(0)) - start, MADV_HUGEPAGE);
  std::free(block);
  mallopt(M_TOP_PAD, 16 << 20);
}

/// A child writes to a file in memory, not a pipe, so that it never waits for its parent.
[[noreturn]] void runChild(int output, Limits limits, llvm::function_ref<void(Send)> work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(SIGALRM, SIG_DFL);
  alarm(static_cast<unsigned>(limits.time.count()));
  // Clang recurses once for each level of an expression, and generated code has thousands.
  const unsigned stackBytes = capped(std::uint64_t{4} << 30U) / 8;
  limitMemory(stackBytes + limits.memoryBytes);
  prepareHeap(capped(limits.memoryBytes));

  llvm::raw_fd_ostream out(output, /*shouldClose=*/false, /*unbuffered=*/true);
  // Under a cap on memory, there may be no room for the stack.
  llvm::install_fatal_error_handler([](void *, const char *, bool) { _exit(kOutOfMemory); });
  llvm::thread(std::optional(stackBytes), [&] {
    llvm::remove_fatal_error_handler();
    work([&](llvm::StringRef bytes) {
      llvm::support::endian::write<std::uint64_t>(out, bytes.size(), llvm::endianness::little);
      out << bytes;
    });
  }).join();
  // The parent's buffers and destructors are not the child's to run.
  _exit(out.has_error() ? 1 : 0);
}

std::vector<cache::Blob> splitMessages(const std::shared_ptr<llvm::MemoryBuffer> &output) {
  std::vector<cache::Blob> messages;
  for (llvm::StringRef bytes = output->getBuffer(); bytes.size() >= kHeaderBytes;) {
    const std::uint64_t size = llvm::support::endian::read64le(bytes.begin());
    if (size > bytes.size() - kHeaderBytes)
      break;
    messages.push_back({output, bytes.substr(kHeaderBytes, size)});
    bytes = bytes.drop_front(kHeaderBytes + size);
  }
  return messages;
}

std::string describeFailure(int status, Limits limits, const std::string &activity) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemory)
    return activity + " ran out of memory; the limit is " +
           std::to_string(capped(limits.memoryBytes) >> 20U) + " MiB";
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == 0
               ? ""
               : activity + " ended with status " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM)
    return activity + " took longer than the limit of " + std::to_string(limits.time.count()) +
           " s";
  if (WTERMSIG(status) == SIGKILL)
    return activity + " was killed, perhaps for lack of memory";
  return activity + " crashed (" + strsignal(WTERMSIG(status)) + ")";
}

struct Child {
  size_t job = 0;
  int output = -1;
};

} // namespace

void runWorkers(size_t count, Limits limits, llvm::function_ref<void(size_t, Send)> work,
                llvm::function_ref<void(size_t, const Outcome &)> finish,
                llvm::StringRef activity) {
  const unsigned processes = llvm::hardware_concurrency(limits.processes).compute_thread_count();
  // A caller that ignores SIGCHLD passes that on to us, and then no status could be collected.
  std::signal(SIGCHLD, SIG_DFL);
  std::map<pid_t, Child> children;
  for (size_t next = 0; next < count || !children.empty();) {
    if (next < count && children.size() < processes) {
      const int output = memfd_create("cuvet", MFD_CLOEXEC);
      const pid_t pid = output < 0 ? -1 : fork();
      if (pid == 0)
        runChild(output, limits, [&](Send send) { work(next, send); });
      if (pid > 0) {
        children[pid] = {next++, output};
        continue;
      }
      const std::string reason = llvm::sys::StrError();
      if (output >= 0)
        close(output);
      // With others running, try again when one has made room.
      if (children.empty()) {
        finish(next++, {.failure = "cannot start a process: " + reason});
        continue;
      }
    }

    int status = 0;
    const auto child = children.extract(llvm::sys::RetryAfterSignal(-1, waitpid, -1, &status, 0));
    if (!child)
      continue;
    const auto [job, output] = child.mapped();
    auto buffer = llvm::MemoryBuffer::getOpenFile(output, "", -1, /*RequiresNullTerminator=*/false);
    close(output);
    if (buffer)
      finish(job,
             {splitMessages(std::move(*buffer)), describeFailure(status, limits, activity.str())});
    else
      finish(job, {.failure = "cannot read its result: " + buffer.getError().message()});
  }
}

} // namespace cuvet::frontend
