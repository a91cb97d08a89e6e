// RUN: %compile
// RUN: %unchanged 0 0 %t
// A pageable arena commits its pages in a SIGSEGV handler. The first touch of some is by a small
// upload, and of others by a download.
#include "waiting.h"
#include <csignal>
#include <sys/mman.h>
char *arena;

void commit(int, siginfo_t *i, void *) {
  size_t o = (char *)i->si_addr - arena;
  if (o >= 65536 || mprotect(arena + o / 4096 * 4096, 4096, PROT_READ | PROT_WRITE))
    _exit(9);
}

int main() {
  int *d = varied<int>(4096);
  arena = (char *)mmap(0, 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(arena == MAP_FAILED);
  struct sigaction a{};
  a.sa_sigaction = commit;
  a.sa_flags = SA_SIGINFO;
  CHECK(sigaction(SIGSEGV, &a, nullptr));
  arena[0] = 5;
  CHECK(cudaMemcpy(d, arena, 8192, cudaMemcpyHostToDevice));
  arena[32768] = 1;
  CHECK(cudaMemcpy(arena + 32768, d, 16384, cudaMemcpyDeviceToHost));
  show("arena", arena, 65536);
  munmap(arena, 65536);
  release(d);
}
