// RUN: %compile
// RUN: %unchanged 0 0 %t
// A writer thread blocks all signals while an upload is queued, and reads its source; the main
// thread restores the SIGSEGV action that it saved.
#include "programs.h"
#include <signal.h>
#include <thread>

static void crash(int) { _exit(9); }

int main() {
  const int n = 1 << 18;
  int *d = zeros<int>(n), *h, *out;
  cudaStream_t s;
  struct sigaction a = {}, saved, now;
  a.sa_handler = crash;
  sigfillset(&a.sa_mask);
  a.sa_flags = SA_RESETHAND;
  CHECK(sigaction(SIGSEGV, &a, &saved));
  printf("was default %d\n", saved.sa_handler == SIG_DFL);
  CHECK(cudaMallocHost(&h, n * 4));
  CHECK(cudaMallocHost(&out, n * 4));
  CHECK(cudaStreamCreate(&s));
  for (int i = 0; i < n; i++)
    h[i] = i;
  CHECK(cudaMemcpyAsync(d, h, n * 4, cudaMemcpyHostToDevice, s));
  CHECK(cudaMemcpyAsync(out, d, n * 4, cudaMemcpyDeviceToHost, s));
  std::thread([&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    printf("in %016llx\n", hashOf(h, n * 4));
    CHECK(cudaStreamSynchronize(s));
    printf("out %016llx\n", hashOf(out, n * 4));
  }).join();
  CHECK(sigaction(SIGSEGV, &saved, &now));
  printf("mine %d %d\n", now.sa_handler == crash, !!(now.sa_flags & SA_RESETHAND));
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  CHECK(cudaFreeHost(out));
  CHECK(cudaFree(d));
}
