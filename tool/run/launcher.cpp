#include "tool/run/launcher.h"

#include "checks/wording.h"
#include "runtime/journal/journal.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuvet::run {
namespace {

namespace fs = std::filesystem;

/// A private folder that is removed with this object.
class Scratch {
public:
  Scratch() {
    const char *base = std::getenv("TMPDIR");
    std::string pattern = cat(base && *base == '/' ? base : "/tmp", "/cuvet-XXXXXX");
    if (mkdtemp(pattern.data()))
      path = pattern;
  }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  fs::path path;
};

void prepend(const char *variable, const std::string &value, char separator) {
  const char *old = std::getenv(variable);
  setenv(variable, (old && *old ? value + separator + old : value).c_str(), 1);
}

/// Waits for the child. A signal from the terminal has reached it already; any other is passed on.
int await(pid_t child, const sigset_t &signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    if (sigwaitinfo(&signals, &info) > 0 && info.si_code <= 0 && info.si_signo != SIGCHLD &&
        info.si_pid != child)
      kill(child, info.si_signo);
  }
  return status;
}

/// Gives the status of `waitpid`, or the negated error where the program did not start.
int runToEnd(std::vector<std::string> &command) {
  sigset_t signals;
  sigset_t inherited;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, &inherited);
  std::signal(SIGCHLD, SIG_DFL);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &inherited);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  std::vector<char *> arguments(command.size() + 1);
  for (size_t index = 0; index < command.size(); ++index)
    arguments[index] = command[index].data();
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  return error != 0 ? -error : await(child, signals);
}

} // namespace

std::variant<Outcome, std::string> launch(std::vector<std::string> command,
                                          const runtime::Options &options) {
  std::error_code error;
  fs::path library =
      fs::read_symlink("/proc/self/exe", error).parent_path().parent_path() / "lib/libcuvet.so";
  if (!fs::exists(library, error))
    return cat("cannot find '", library.native(), "'");
  const Scratch scratch;
  const fs::path journals = scratch.path / "journals";
  if (scratch.path.empty() || !fs::create_directory(journals, error))
    return "cannot make a temporary folder; set TMPDIR";
  // The loader splits LD_PRELOAD at these, and has no quoting.
  if (library.native().find_first_of(" :") != std::string::npos) {
    const fs::path link = scratch.path / library.filename();
    fs::create_symlink(library, link, error);
    library = link;
  }

  prepend("LD_PRELOAD", library, ':');
  prepend("ASAN_OPTIONS", runtime::kAsanOption, ':');
  setenv(runtime::kOptionsVariable, runtime::spell(options).c_str(), 1);
  setenv(runtime::kConfigVariable, options.settings.file.c_str(), 1);
  setenv(runtime::kJournalVariable, journals.c_str(), 1);
  const int status = runToEnd(command);
  if (status < 0)
    return cat("cannot run '", command.front(), "': ", std::strerror(-status));

  const std::vector<runtime::Record> records = runtime::readJournals(journals);
  Outcome outcome{runtime::merge(records, status == 0)};
  constexpr int kShellSignalBase = 128;
  const int code = WIFSIGNALED(status) ? kShellSignalBase + WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    outcome.report.gaps.push_back(
        {.cause = cat("the program was ended by signal ", WTERMSIG(status), " (",
                      strsignal(WTERMSIG(status)), ")")});
  outcome.exitCode = runtime::exitCodeFor(code, outcome.report, runtime::anyAttached(records));
  return outcome;
}

} // namespace cuvet::run
