// RUN: %compile
// RUN: %unchanged 0 0 %t
// A pinned mirror is write-protected by the program, whose SIGSEGV handler notes dirty pages. Only
// those are uploaded.
#include "programs.h"
#include <signal.h>
#include <sys/mman.h>
static char *mirror;
static volatile sig_atomic_t dirty[16];

static void onWrite(int, siginfo_t *i, void *) {
  size_t page = ((char *)i->si_addr - mirror) / 4096;
  if (page >= 16)
    _exit(5);
  dirty[page] = 1;
  mprotect(mirror + page * 4096, 4096, PROT_READ | PROT_WRITE);
}

int main() {
  char *block, *d = zeros<char>(65536);
  cudaStream_t s;
  CHECK(cudaMallocHost(&block, 65536 + 4096));
  CHECK(cudaStreamCreate(&s));
  mirror = (char *)(((uintptr_t)block + 4095) & ~4095ul);
  memset(mirror, 0, 65536);
  struct sigaction a = {};
  a.sa_sigaction = onWrite;
  a.sa_flags = SA_SIGINFO;
  CHECK(sigaction(SIGSEGV, &a, nullptr));
  CHECK(mprotect(mirror, 65536, PROT_READ));
  for (int r = 1; r <= 3; r++) {
    for (int p = 0; p < 16; p += r)
      ((volatile char *)mirror)[p * 4096 + r] = r;
    CHECK(mprotect(mirror, 65536, PROT_READ));
    int sent = 0;
    for (int p = 0; p < 16; p++)
      if (dirty[p]) {
        dirty[p] = 0;
        sent++;
        CHECK(cudaMemcpyAsync(d + p * 4096, mirror + p * 4096, 4096, cudaMemcpyHostToDevice, s));
      }
    CHECK(cudaStreamSynchronize(s));
    printf("sent %d\n", sent);
    printHash("d", d, 65536);
  }
  CHECK(mprotect(mirror, 65536, PROT_READ | PROT_WRITE));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(block));
  CHECK(cudaFree(d));
}
