// RUN: %compile
// RUN: %unchanged 0 0 %t
// After large CUDA buffers are freed, a sandbox reserves address space, and catches accesses
// outside its committed part with siglongjmp.
#include "waiting.h"
#include <csetjmp>
#include <csignal>
#include <sys/mman.h>
sigjmp_buf back;

int main() {
  const size_t n = 128 << 20;
  char *d = zeros<char>(n), *m;
  CHECK(cudaMallocManaged(&m, n));
  m[0] = 1;
  CHECK(cudaDeviceSynchronize());
  release(d, m);
  signal(SIGSEGV, [](int) { siglongjmp(back, 1); });
  static volatile int caught;
  char *box[6];
  for (auto &b : box) {
    b = (char *)mmap(0, n / 2, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(b == MAP_FAILED);
  }
  for (char *b : box)
    for (size_t o = 0; o < n / 2; o += 2 << 20) {
      if (!sigsetjmp(back, 1))
        *(volatile char *)(b + o) = 1;
      else
        caught = caught + 1;
    }
  signal(SIGSEGV, SIG_DFL);
  for (char *b : box)
    munmap(b, n / 2);
  printf("caught %d\n", caught);
}
