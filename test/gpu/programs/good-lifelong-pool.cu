// RUN: %compile
// RUN: %unchanged 0 0 %t
// A process-lifetime pool: every block is still reachable at exit.
#include "programs.h"

static std::vector<void *> &pool() {
  static auto *v = new std::vector<void *>;
  return *v;
}

int main() {
  for (int i = 0; i < 4; i++) {
    void *p;
    CHECK(cudaMalloc(&p, 4096));
    pool().push_back(p);
  }
  for (void *p : pool())
    CHECK(cudaMemset(p, 1, 4096));
  printHash("p", pool()[3], 4096);
}
