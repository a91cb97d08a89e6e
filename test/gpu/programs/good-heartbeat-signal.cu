// RUN: %compile
// RUN: %unchanged 1 0 %t
// A fast timer's handler, on a small alternate stack, writes to a pipe and allocates nothing,
// during a pinned pipeline.
#include "programs.h"
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
static int beat[2];

static void onTick(int) {
  int e = errno;
  char c = 0;
  if (write(beat[1], &c, 1) < 0) {
  }
  errno = e;
}

__global__ void twice(int *x) { x[GLOBAL_INDEX] *= 2; }

int main() {
  const int n = 1 << 16;
  int *d = zeros<int>(n), *h;
  cudaStream_t s;
  CHECK(cudaMallocHost(&h, n * 4));
  CHECK(cudaStreamCreate(&s));
  CHECK(pipe2(beat, O_NONBLOCK));
  size_t room = sysconf(_SC_SIGSTKSZ);
  if (room < 32768)
    room = 32768;
  char *area = (char *)mmap(nullptr, room + 4096, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(area, 4096, PROT_NONE));
  stack_t st = {area + 4096, 0, room};
  CHECK(sigaltstack(&st, nullptr));
  struct sigaction a = {};
  a.sa_handler = onTick;
  a.sa_flags = SA_RESTART | SA_ONSTACK;
  CHECK(sigaction(SIGALRM, &a, nullptr));
  twice<<<n / 256, 256, 0, s>>>(d);
  CHECK(cudaStreamSynchronize(s));
  itimerval t = {{0, 500}, {0, 500}};
  CHECK(setitimer(ITIMER_REAL, &t, nullptr));
  unsigned long long all = 0;
  for (int r = 0; r < 300; r++) {
    for (int i = 0; i < n; i++)
      h[i] = i + r;
    CHECK(cudaMemcpyAsync(d, h, n * 4, cudaMemcpyHostToDevice, s));
    twice<<<n / 256, 256, 0, s>>>(d);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(h, d, n * 4, cudaMemcpyDeviceToHost, s));
    CHECK(cudaStreamSynchronize(s));
    all += hashOf(h, n * 4);
  }
  t = {};
  CHECK(setitimer(ITIMER_REAL, &t, nullptr));
  printf("%016llx\n", all);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(h));
  CHECK(cudaFree(d));
}
