// RUN: %compile
// RUN: %unchanged 0 0 %t
// A small helper runs with an empty environment, no inherited files and an 8 MiB limit on its data.
#include "programs.h"
#include <sys/resource.h>
#include <sys/wait.h>

int main() {
  pid_t p = fork();
  if (!p) {
    rlimit data = {8 << 20, 8 << 20};
    char *none[] = {nullptr};
    for (int fd = 3; fd < 256; fd++)
      close(fd);
    setrlimit(RLIMIT_DATA, &data);
    execle("/bin/sh", "sh", "-c", "echo helper ran", (char *)nullptr, none);
    _exit(127);
  }
  int st;
  waitpid(p, &st, 0);
  printf("status %d\n", st);
  int *x = varied<int>(100);
  printHash("x", x, 400);
  CHECK(cudaFree(x));
}
