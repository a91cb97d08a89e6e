// Waits that give up after 4 s, and helpers that several programs share.
#pragma once
#include "programs.h"
#include <chrono>
#include <thread>

__device__ inline unsigned long long nanos() {
  unsigned long long t;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t));
  return t;
}

constexpr unsigned long long kPatience = 4000000000ull;

template <class F> void until(F done) {
  auto end = std::chrono::steady_clock::now() + std::chrono::seconds(4);
  while (!done()) {
    if (std::chrono::steady_clock::now() > end) {
      puts("gave up");
      exit(4);
    }
    std::this_thread::yield();
  }
}

template <class K> void preload(K k) {
  cudaFuncAttributes a;
  CHECK(cudaFuncGetAttributes(&a, k));
}

inline void show(const char *label, const void *p, size_t bytes) {
  printf("%s %llx\n", label, hashOf(p, bytes));
}
