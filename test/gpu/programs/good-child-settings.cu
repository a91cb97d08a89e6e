// RUN: %compile
// RUN: %unchanged 0 0 %t
// Helper programs are started with small environments of their own, by spawn, vfork, popen and
// system, and report them.
#include "programs.h"
#include <spawn.h>
#include <sys/wait.h>

int main() {
  int *x = varied<int>(100);
  printHash("x", x, 400);
  CHECK(cudaFree(x));
  fflush(stdout);
  char *env[] = {(char *)"MODE=fast", (char *)"ASAN_OPTIONS=detect_leaks=0",
                 (char *)"LD_PRELOAD=libm.so.6", nullptr};
  char *direct[] = {(char *)"env", nullptr},
       *shell[] = {(char *)"sh", (char *)"-c",
                   (char *)"/usr/bin/env -u PWD -u _ -u SHLVL | /usr/bin/sort", nullptr};
  pid_t p;
  int st;
  CHECK(posix_spawn(&p, "/usr/bin/env", nullptr, nullptr, direct, env));
  waitpid(p, &st, 0);
  if (!(p = vfork())) {
    execve("/bin/sh", shell, env);
    _exit(127);
  }
  waitpid(p, &st, 0);
  printf("status %d\n", st);
  clearenv();
  setenv("PATH", "/usr/bin:/bin", 1);
  setenv("NOTE", "it's a 'test'", 1);
  FILE *f = popen("echo \"$0 $# $NOTE\"; env | cut -d= -f1 | sort; exit 4", "r");
  CHECK(!f);
  for (char line[256]; fgets(line, sizeof line, f);)
    fputs(line, stdout);
  printf("status %d\n", pclose(f));
  fflush(stdout);
  printf("status %d\n", system("kill -TERM $$"));
}
