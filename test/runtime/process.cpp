// The program keeps its streams, signals, children and exit code, and findings outlast it.
#include "scenario.h"

#include <csignal>
#include <dlfcn.h>
#include <filesystem>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void misuse() { cuMemsetD32(0, 0, 1); }

// RUN: echo hello | %exits 7 %run -- sh -c 'cat; exit 7' > %t.out && grep hello %t.out
// RUN: %exits 2 env STAND_IN_NO_GPU=1 %run -- %programs/process misuse && %expect=UNCHECKED
// RUN: %exits 2 %cuvet run -- %t.missing 2> %t.report && %expect=MISSING
// UNCHECKED: 0 errors, 0 warnings; nothing was checked
// MISSING: cuvet: cannot run '{{.*}}.missing': No such file

// RUN: %exits 137 %run -- %programs/process killed && %expect=ONE
// RUN: %exits 1 %run -- %programs/process quits && %expect=ONE
// RUN: %exits 134 %run --abort-on-error -- %programs/process quits && %expect=ONE
// ONE: process.cpp:11: error: cuMemsetD32 writes to 0x0{{.*}} [unallocated-pointer]
// ONE: cuvet: 1 error, 0 warnings
static void killed() { misuse(), raise(SIGKILL); }
static void quits() { misuse(), _exit(0); }

// Without `cuvet run`.
// RUN: rm -f %t.report && %exits 1 env LD_PRELOAD=%build/lib/libcuvet.so CUVET_OPTIONS="--output '%t.report'" \
// RUN:   %programs/process misuse && %expect=ONE
// RUN: %exits 2 env LD_PRELOAD=%build/lib/libcuvet.so CUVET_OPTIONS=--ignore=leek \
// RUN:   %programs/process misuse 2>&1 | grep "did you mean 'leak'"

// RUN: not %run --format json -- %programs/process misuse && %expect=JSON
// JSON: "check": "unallocated-pointer"
// JSON: "line": 11,

// RUN: %run --ignore unallocated-pointer -- %programs/process misuse
// RUN: printf '[[suppress]]\nfunctions = ["mis*"]\n' > %t.toml
// RUN: %run --config %t.toml --abort-on-error -- %programs/process misuse && %expect=HIDDEN
// RUN: printf '[[suppress]]\nchecks = ["unallocated-*"]\nfiles = ["process.cpp"]\n' > %t.toml
// RUN: %run --config %t.toml -- %programs/process misuse && %expect=HIDDEN
// RUN: %run -- %programs/process excused && %expect=HIDDEN
// HIDDEN: 0 errors, 0 warnings; {{.*}}; 1 suppressed
static void excused() {
  cuMemsetD32(0, 0, 1); // NOLINT(unallocated-pointer)
}

// RUN: not %run -- sh -c 'RANK=0 "$0" misuse & RANK=1 "$0" misuse; wait' %programs/process
// RUN: %expect=RANKS
// RANKS: error: {{.*}} (2 times)
// RANKS-DAG: note: in process, process {{[0-9]+}}, rank 0
// RANKS-DAG: note: in process, process {{[0-9]+}}, rank 1
// RANKS: in 2 processes

// A child is checked whatever environment it is given, and sees only that one.
// RUN: not %run -- env -i LD_LIBRARY_PATH=%programs %programs/process misuse && %expect=ONE
// RUN: not %run -- env LD_PRELOAD= sh -c '"$0" misuse' %programs/process && %expect=ONE
// RUN: %exits 2 %run -- env -i A=1 LD_PRELOAD=libm.so.6 env env > %t.out
// RUN: printf 'A=1\nLD_PRELOAD=libm.so.6\n' | diff - %t.out
// RUN: not %run -- %programs/process spawns && %expect=SPAWNS
// SPAWNS: error: {{.*}} (4 times)
static void spawns() {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  std::string libraries = std::string("LD_LIBRARY_PATH=") + std::getenv("LD_LIBRARY_PATH");
  char *const environment[] = {libraries.data(), nullptr};
  char *const arguments[] = {const_cast<char *>("process"), const_cast<char *>("misuse"), nullptr};
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, self.c_str(), nullptr, nullptr, arguments, environment) == 0);
  if (vfork() == 0)
    _exit(execle(self.c_str(), "process", "misuse", nullptr, environment));
  REQUIRE(wait(nullptr) > 0 && wait(nullptr) > 0 && clearenv() == 0 && putenv(libraries.data()) == 0);
  const std::string command = "test -z \"$LD_PRELOAD\" && '" + self + "' misuse";
  REQUIRE(std::system(command.c_str()) == 0 && pclose(popen(command.c_str(), "r")) == 0);
}

// What the parent holds is not the child's leak.
// RUN: %run --all-leaks -- %programs/process forks && %expect=FORKS
// FORKS: 0 errors, 0 warnings; checked 1 allocation,
static void forks() {
  const CUdeviceptr buffer = allocate(16);
  if (fork() == 0)
    std::exit(0);
  int status = 1;
  REQUIRE(wait(&status) > 0 && status == 0);
  OK(cuMemFree(buffer));
}

// RUN: %exits 139 %run -- %programs/process touches && %expect=TOUCH
// RUN: %exits 42 %run -- %programs/process handles && %expect=TOUCH
// RUN: %exits 42 %run -- %programs/process handlesLater && %expect=TOUCH
static void touch(CUdeviceptr buffer) {
  // TOUCH: process.cpp:[[@LINE+2]]: error: host code writes to 0x{{.*}} [device-pointer-on-host]
  // TOUCH: note: it is allocated here
  *reinterpret_cast<volatile int *>(buffer) = 1;
}
static void handle() {
  std::signal(SIGSEGV, [](int) { _exit(42); });
}
static void touches() { touch(allocate(16)); }
static void handles() { handle(), touches(); }
static void handlesLater() {
  const CUdeviceptr buffer = allocate(16);
  handle();
  touch(buffer);
}

// RUN: not %run -- %programs/process deletes && %expect=DELETE
static void deletes() {
  // DELETE: process.cpp:[[@LINE+1]]: error: free or delete cannot release {{.*}}; use cuMemFree [mismatched-free]
  delete reinterpret_cast<int *>(allocate(16));
}

// The ways in that cudart and Python take.
// RUN: not %run -- %programs/process looksUp && %expect=LOOKUP
// LOOKUP-COUNT-2: error: cuMemsetD32 writes to 0x0
static void looksUp() {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  reinterpret_cast<decltype(&cuMemsetD32)>(dlsym(driver, "cuMemsetD32_v2"))(0, 0, 1);
  auto find = reinterpret_cast<decltype(&cuGetProcAddress)>(dlsym(driver, "cuGetProcAddress_v2"));
  OK(find("cuGetProcAddress", reinterpret_cast<void **>(&find), 12000, 0, nullptr));
  decltype(&cuMemsetD32) fill = nullptr;
  OK(find("cuMemsetD32", reinterpret_cast<void **>(&fill), 12000, 0, nullptr));
  fill(0, 0, 1);
  REQUIRE(!dlsym(driver, "cuMemsetD16_v2") && dlerror());
  // Next after the program is libcuvet.so, as it would not be if the hook counted as the caller.
  REQUIRE(dlsym(RTLD_NEXT, "dlsym") == dlsym(RTLD_DEFAULT, "dlsym"));
}

// A later CUDA's function gets its arguments, and what it may have freed is no longer judged.
// RUN: not %run --all-leaks -- %programs/process later && %expect=LATER
// RUN: not %run --all-leaks -- %programs/process laterByName && %expect=LATER
static void callLater(void *function) {
  const CUdeviceptr buffer = allocate(16);
  double sum = 0;
  using Later = CUresult(CUdeviceptr, int, int, int, int, int, int, double, double, double *);
  OK(reinterpret_cast<Later *>(function)(buffer, 1, 2, 3, 4, 5, 6, 0.5, 0.25, &sum));
  REQUIRE(sum == 21.75);
  OK(cuGetProcAddress("cuMemsetD32", &function, kStandInFuture, 0, nullptr));
  // LATER: process.cpp:[[@LINE+2]]: error: cuMemsetD32 writes to 0x0
  // LATER: cuMemFree is newer than this version of cuvet, so what was allocated before it
  reinterpret_cast<decltype(&cuMemsetD32)>(function)(0, 0, 1);
  cuMemsetD32(buffer, 0, 1000);
}
static void later() {
  void *function = nullptr;
  OK(cuGetProcAddress("cuMemFree", &function, kStandInFuture, 0, nullptr));
  callLater(function);
}
static void laterByName() {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  // One that has no hook, and is not new, is left alone.
  REQUIRE(dlsym(driver, "cuCtxSetCurrent") == reinterpret_cast<void *>(cuCtxSetCurrent));
  callLater(dlsym(driver, "cuMemFree_v3"));
}

int main(int, char **arguments) {
  return play(arguments, {{"misuse", misuse}, {"killed", killed}, {"quits", quits},
                          {"excused", excused}, {"forks", forks}, {"touches", touches},
                          {"handles", handles}, {"handlesLater", handlesLater},
                          {"deletes", deletes}, {"looksUp", looksUp}, {"later", later},
                          {"laterByName", laterByName}, {"spawns", spawns}});
}
