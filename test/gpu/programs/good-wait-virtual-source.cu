// RUN: %compile
// RUN: %unchanged 1 2 %t
// A kernel polls its input through a virtual function. The host queues a loaded kernel behind it
// before it supplies the input.
#include "waiting.h"
#include <new>

struct Source {
  __device__ virtual int peek() = 0;
};

struct Mapped : Source {
  volatile int *p;

  __device__ Mapped(int *q) : p(q) {}

  __device__ int peek() override { return *p; }
};

struct Fixed : Source {
  __device__ int peek() override { return 9; }
};

__global__ void make(Source **s, void *room, int *p) {
  *s = p ? (Source *)new (room) Mapped(p) : new (room) Fixed;
}

__global__ void take(Source **s, int *got) {
  unsigned long long t = nanos();
  int v;
  while (!(v = (*s)->peek()) && nanos() - t < kPatience) {
  }
  *got = v;
}

__global__ void work(int *x, const int *got) { x[GLOBAL_INDEX] = GLOBAL_INDEX * *got; }

int main() {
  int *f = pinned<int>(1), *got = zeros<int>(1), *x = zeros<int>(256);
  Source **src = dev<Source *>(1);
  char *room = dev<char>(64);
  make<<<1, 1>>>(src, room, f);
  preload(take);
  preload(work);
  CHECK(cudaDeviceSynchronize());
  cudaStream_t s = stream();
  take<<<1, 1, 0, s>>>(src, got);
  work<<<1, 256, 0, s>>>(x, got);
  CHECK(cudaGetLastError());
  __atomic_store_n(f, 7, __ATOMIC_RELEASE);
  CHECK(cudaStreamSynchronize(s));
  printHash("x", x, 1024);
  CHECK(cudaStreamDestroy(s));
  CHECK(cudaFreeHost(f));
  release(got, x, src, room);
}
