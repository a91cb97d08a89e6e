// What the runtime does when its process starts, forks and exits. It starts no CUDA at any of them.

#include "checks/wording.h"
#include "runtime/host/environment.h"
#include "runtime/host/heap.h"
#include "runtime/host/signal_masks.h"
#include "runtime/observe/leaks.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

namespace cuvet::runtime {
namespace {

/// Holds the id of the first process that had the library preloaded.
constexpr const char *kRootVariable = "CUVET_ROOT_PROCESS";

pid_t rootProcess = 0;

void onExitBegun(void *) {
  if (existingSession())
    shielded([] { findReferenced(/*onDevice=*/true); });
}

void finish(int status, void *) {
  int code = status;
  shielded([&] {
    // Of the processes that used no CUDA, only the first says that nothing was checked.
    if (!existingSession() && getpid() != rootProcess)
      return;
    Session &current = session();
    reportUnrecorded();
    // A program that gave up has had no chance to release anything.
    if (status == 0 && !current.reporter.hasErrors())
      reportLeaks();
    code = current.reporter.finish(status);
  });
  if (code != status) {
    std::fflush(nullptr);
    _exit(code);
  }
}

[[gnu::constructor]] void start() {
  pthread_atfork(nullptr, nullptr, abandonSession);
  // Registered before the C library registers the loader's own, so it runs after every destructor.
  on_exit(finish, nullptr);
  // The main thread's own destructors are the first thing that `exit` runs.
  abi::__cxa_thread_atexit(onExitBegun, nullptr, &rootProcess);
  adoptEnvironment();
  if (sigset_t inherited; pthread_sigmask(SIG_BLOCK, nullptr, &inherited) == 0)
    noteBlocked(inherited, 0);
  // Most processes never use CUDA, and are spared reading the options.
  const char *options = ownVariable(kOptionsVariable);
  if (options && std::strstr(options, "--deep"))
    startTrackingHeap();
  if (ownVariable(kJournalVariable))
    return;
  shielded([] {
    readOptions();
    setenv(kRootVariable, cat(getpid()).c_str(), 0);
    if (const char *root = std::getenv(kRootVariable))
      rootProcess = static_cast<pid_t>(std::strtol(root, nullptr, 10));
  });
}

} // namespace
} // namespace cuvet::runtime
