// RUN: %compile
// RUN: %unchanged 1 0 %t
// A producer that prints numbers with separators exports a new buffer of another size each round. A
// forked consumer fills each, with a kernel and a copy.
#include "waiting.h"
#include <locale>
#include <sys/wait.h>

struct Groups : std::numpunct<char> {
  char do_thousands_sep() const override { return ','; }

  std::string do_grouping() const override { return "\3"; }
};

struct Message {
  cudaIpcMemHandle_t h;
  int n;
};

__global__ void k(int *x, int n) {
  if (GLOBAL_INDEX < n)
    x[GLOBAL_INDEX] = GLOBAL_INDEX + n;
}

int main() {
  int p[2], q[2];
  CHECK(pipe(p));
  CHECK(pipe(q));
  Message m;
  char c = 0;
  if (!fork()) {
    close(p[1]);
    while (read(p[0], &m, sizeof m) == sizeof m) {
      int *x;
      CHECK(cudaIpcOpenMemHandle((void **)&x, m.h, cudaIpcMemLazyEnablePeerAccess));
      k<<<16, 256>>>(x, m.n);
      CHECK(cudaGetLastError());
      CHECK(cudaMemcpy(x + m.n - 1, &m.n, 4, cudaMemcpyDefault));
      CHECK(cudaDeviceSynchronize());
      CHECK(cudaIpcCloseMemHandle(x));
      CHECK(write(q[1], &c, 1) != 1);
    }
    return 0;
  }
  close(q[1]);
  std::locale::global(std::locale(std::locale::classic(), new Groups));
  for (int n : {1000, 1024, 300, 3001}) {
    int *x = dev<int>(n);
    m.n = n;
    CHECK(cudaIpcGetMemHandle(&m.h, x));
    CHECK(write(p[1], &m, sizeof m) != sizeof m);
    CHECK(read(q[0], &c, 1) != 1);
    printHash("x", x, n * 4);
    release(x);
  }
  close(p[1]);
  int st;
  wait(&st);
  return st != 0;
}
