// RUN: %compile
// RUN: %unchanged 1 0 %t
// The program replaces malloc with its own bump allocator, and copies from blocks of each
// allocating function.
#include "programs.h"
#include <atomic>
#include <sys/mman.h>
static std::atomic<size_t> used;

static char *arena() {
  static char *a;
  if (!a)
    a = (char *)mmap(nullptr, 4ul << 30, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return a;
}

static void *take(size_t n, size_t align) {
  if (align < 16)
    align = 16;
  if (n >> 32)
    return nullptr;
  size_t at = used.fetch_add(n + align + 16);
  if (at + n + align + 16 > 4ul << 30)
    return nullptr;
  size_t *p = (size_t *)(((uintptr_t)arena() + at + 16 + align - 1) & ~(align - 1));
  p[-1] = n;
  return p;
}
#ifndef __CUDA_ARCH__
// Under other names, as CUDA's headers declare some of these for the device too.
#define AS(name, result, parameters)                                                               \
  extern "C" result own_##name parameters asm(#name);                                              \
  result own_##name parameters

AS(malloc, void *, (size_t n)) { return take(n, 16); }

AS(free, void, (void *)) {}

AS(calloc, void *, (size_t a, size_t b)) { return take(a * b, 16); }

AS(realloc, void *, (void *p, size_t n)) {
  void *q = take(n, 16);
  if (p && q)
    memcpy(q, p, ((size_t *)p)[-1] < n ? ((size_t *)p)[-1] : n);
  return q;
}

AS(memalign, void *, (size_t a, size_t n)) { return take(n, a); }

AS(aligned_alloc, void *, (size_t a, size_t n)) { return take(n, a); }

AS(posix_memalign, int, (void **p, size_t a, size_t n)) { return (*p = take(n, a)) ? 0 : ENOMEM; }
#endif
__global__ void inc(int *x) { x[GLOBAL_INDEX]++; }

int *pool[10];

int main() {
  for (volatile int i = 0; i < 10; i++) {
    int *h = (int *)(i % 2 ? aligned_alloc(4096, 4096) : realloc(calloc(4, 4), 4096));
    for (int j = 0; j < 1024; j++)
      h[j] = i * j;
    int *d = pool[i] = zeros<int>(1024);
    CHECK(cudaMemcpy(d, h, 4096, cudaMemcpyHostToDevice));
    inc<<<4, 256>>>(d);
    CHECK(cudaGetLastError());
    printHash("d", d, 4096);
    free(h);
  }
  for (int *d : pool)
    CHECK(cudaFree(d));
}
