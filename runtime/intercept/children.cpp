// The functions of the C library that start programs. Each sees to it that the child is checked
// too. The C library's own calls from one to another pass by these, so each needs its own.

#include "runtime/host/environment.h"
#include "runtime/host/loader.h"

#include <alloca.h>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <spawn.h>
#include <unistd.h>

using namespace cuvet::runtime;

namespace {

using Strings = char *const *;
using Exec = int(const char *, Strings, Strings);

constinit Next<Exec> nextExecve{"execve"};
constinit Next<Exec> nextExecvpe{"execvpe"};
constinit Next<int(int, Strings, Strings)> nextFexecve{"fexecve"};
constinit Next<int(int, const char *, Strings, Strings, int)> nextExecveat{"execveat"};
constinit Next<decltype(posix_spawn)> nextSpawn{"posix_spawn"};
constinit Next<decltype(posix_spawn)> nextSpawnp{"posix_spawnp"};
constinit Next<int(const char *)> nextSystem{"system"};
constinit Next<FILE *(const char *, const char *)> nextPopen{"popen"};

// Nothing may be looked up after a fork.
[[gnu::constructor]] void prepare() {
  nextExecve.get();
  nextExecvpe.get();
  nextFexecve.get();
  nextExecveat.get();
  nextSpawn.get();
  nextSpawnp.get();
  nextSystem.get();
  nextPopen.get();
}

template <class Start> int withCuvet(Strings environment, Start start) {
  const size_t bytes = bytesToComplete(environment);
  return start(bytes == 0 ? environment
                          : complete(environment, {static_cast<char *>(alloca(bytes)), bytes}));
}

int exec(Next<Exec> &next, const char *file, Strings arguments, Strings environment) {
  return withCuvet(environment, [&](Strings given) { return next.get()(file, arguments, given); });
}

/// For the forms that take their arguments one by one, up to a null.
int execList(Next<Exec> &next, const char *file, const char *first, va_list rest,
             bool hasEnvironment) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  for (const char *argument = first; argument; argument = va_arg(counted, const char *))
    ++count;
  va_end(counted);
  auto **arguments = static_cast<char **>(alloca(count * sizeof(char *)));
  arguments[0] = const_cast<char *>(first);
  for (size_t index = 1; index < count; ++index)
    arguments[index] = va_arg(rest, char *);
  return exec(next, file, arguments, hasEnvironment ? va_arg(rest, Strings) : environ);
}

} // namespace

EXPORT int execve(const char *path, Strings arguments, Strings environment) noexcept {
  return exec(nextExecve, path, arguments, environment);
}

EXPORT int execvpe(const char *file, Strings arguments, Strings environment) noexcept {
  return exec(nextExecvpe, file, arguments, environment);
}

EXPORT int execv(const char *path, Strings arguments) noexcept {
  return exec(nextExecve, path, arguments, environ);
}

EXPORT int execvp(const char *file, Strings arguments) noexcept {
  return exec(nextExecvpe, file, arguments, environ);
}

#define EXEC_LIST(symbol, next, hasEnvironment)                                                    \
  EXPORT int symbol(const char *file, const char *first, ...) noexcept {                           \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    const int result = execList(next, file, first, rest, hasEnvironment);                          \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }
EXEC_LIST(execl, nextExecve, false)
EXEC_LIST(execle, nextExecve, true)
EXEC_LIST(execlp, nextExecvpe, false)

EXPORT int fexecve(int file, Strings arguments, Strings environment) noexcept {
  return withCuvet(environment,
                   [&](Strings given) { return nextFexecve.get()(file, arguments, given); });
}

EXPORT int execveat(int folder, const char *path, Strings arguments, Strings environment,
                    int flags) noexcept {
  return withCuvet(environment, [&](Strings given) {
    return nextExecveat.get()(folder, path, arguments, given, flags);
  });
}

#define SPAWN(symbol, next)                                                                        \
  EXPORT int symbol(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,     \
                    const posix_spawnattr_t *attributes, Strings arguments, Strings environment) { \
    return withCuvet(environment, [&](Strings given) {                                             \
      return (next).get()(child, file, actions, attributes, arguments, given);                     \
    });                                                                                            \
  }
SPAWN(posix_spawn, nextSpawn)
SPAWN(posix_spawnp, nextSpawnp)

EXPORT int system(const char *command) {
  return nextSystem.get()(command ? completeCommand(command).c_str() : nullptr);
}

EXPORT FILE *popen(const char *command, const char *mode) {
  return nextPopen.get()(completeCommand(command).c_str(), mode);
}
