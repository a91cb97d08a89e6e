#include "tool/lsp/task.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuvet::lsp {
namespace {

/// A message is its size, its kind and its bytes.
constexpr size_t kHeaderBytes = sizeof(uint64_t) + 1;
constexpr char kDone = 0;

[[noreturn]] void runChild(int output, llvm::function_ref<void(Send)> work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The editor's end of stdout carries the protocol alone.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  llvm::raw_fd_ostream out(output, /*shouldClose=*/false);
  const auto send = [&](char kind, llvm::StringRef bytes) {
    llvm::support::endian::write<uint64_t>(out, bytes.size(), llvm::endianness::little);
    (out << kind << bytes).flush();
  };
  work(send);
  send(kDone, "");
  _exit(0);
}

} // namespace

Task::Task(llvm::function_ref<void(Send)> work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0)
    return;
  if ((child = fork()) == 0) {
    close(ends[0]);
    runChild(ends[1], work);
  }
  close(ends[1]);
  input = ends[0];
  fcntl(input, F_SETFL, O_NONBLOCK);
}

Task::~Task() {
  if (child > 0) {
    kill(child, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, child, nullptr, 0);
  }
  if (input >= 0)
    close(input);
}

Task::State Task::receive(Send deliver) {
  std::array<char, 1 << 16> block;
  ssize_t count = 0;
  while ((count = llvm::sys::RetryAfterSignal(-1, read, input, block.data(), block.size())) > 0)
    pending.append(block.data(), count);
  const bool open = count < 0 && errno == EAGAIN;

  while (pending.size() >= kHeaderBytes) {
    const uint64_t size = llvm::support::endian::read64le(pending.data());
    const char kind = pending[kHeaderBytes - 1];
    if (size > pending.size() - kHeaderBytes)
      break;
    if (kind == kDone)
      return State::Done;
    deliver(kind, llvm::StringRef(pending).substr(kHeaderBytes, size));
    pending.erase(0, kHeaderBytes + size);
  }
  return open ? State::Running : State::Failed;
}

} // namespace cuvet::lsp
