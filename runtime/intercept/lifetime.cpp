// What the runtime does when its process starts, forks and exits. It starts no CUDA at any of them.

#include "checks/rules.h"
#include "checks/wording.h"
#include "runtime/host/frames.h"
#include "runtime/host/heap.h"
#include "runtime/observe/session.h"
#include "runtime/observe/waits.h"
#include "runtime/state/leaks.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <unistd.h>

namespace cuvet::runtime {
namespace {

/// Holds the id of the first process that had the library preloaded.
constexpr const char *kRootVariable = "CUVET_ROOT_PROCESS";

pid_t rootProcess = 0;

void reportLeaks(Session &session) {
  for (const bool handles : {false, true}) {
    std::vector<LeakGroup> groups;
    {
      const LockedState state;
      groups = findLeaks(handles ? state->handles : state->memory, session.options.allLeaks);
    }
    for (const LeakGroup &group : groups) {
      Leak leak{.pointer = group.first.factsAt(group.first.base), .count = group.count};
      if (!handles)
        leak.bytes = group.bytes;
      if (const Verdict verdict = judge(leak);
          verdict && !calledByLibrary(stackAt(group.first.origin)))
        session.reporter.report(*verdict, group.first.origin, kNoSite);
    }
  }
}

void finish(int status, void *) {
  int code = status;
  shielded([&] {
    // Of the processes that used no CUDA, only the first says that nothing was checked.
    if (!existingSession() && getpid() != rootProcess)
      return;
    Session &current = session();
    // A program that gave up has had no chance to release anything.
    if (status == 0 && !current.reporter.hasErrors()) {
      checkUnrecorded(std::nullopt);
      reportLeaks(current);
    }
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
  // Most processes never use CUDA, and are spared reading the options.
  const char *options = std::getenv(kOptionsVariable);
  tracksHeap = options && std::strstr(options, "--deep");
  if (std::getenv(kJournalVariable))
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
