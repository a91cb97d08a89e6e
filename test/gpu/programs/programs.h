// What these programs share. Each good one checks its own result, and each bad one has one fault.
#pragma once

#include "../../../kernels/check.h"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <string>
#include <unistd.h>
#include <vector>

#define WANT(condition) CHECK(!(condition))

template <class T> T *dev(size_t n) {
  T *p;
  CHECK(cudaMalloc(&p, n * sizeof(T)));
  return p;
}

template <class T> T *zeros(size_t n) {
  T *p = dev<T>(n);
  CHECK(cudaMemset(p, 0, n * sizeof(T)));
  CHECK(cudaDeviceSynchronize());
  return p;
}

template <class T> T *pinned(size_t n) {
  T *p;
  CHECK(cudaMallocHost(&p, n * sizeof(T)));
  std::memset(p, 0, n * sizeof(T));
  return p;
}

template <class T> std::vector<T> get(const T *p, size_t n) {
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  std::vector<T> v(n);
  CHECK(cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost));
  return v;
}

/// Varied values that depend only on their index.
template <class T> T *varied(size_t n) {
  std::vector<T> v(n);
  for (size_t i = 0; i < n; i++)
    v[i] = T((i * 2654435761u >> 7) % 1000) / T(7);
  T *p = dev<T>(n);
  CHECK(cudaMemcpy(p, v.data(), n * sizeof(T), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  return p;
}

inline unsigned long long hashOf(const void *p, size_t bytes) {
  return std::hash<std::string_view>()({static_cast<const char *>(p), bytes});
}

/// The test compares this with what the program prints alone.
inline void printHash(const char *label, const void *p, size_t bytes) {
  std::string v(bytes, 0);
  CHECK(cudaMemcpy(v.data(), p, bytes, cudaMemcpyDefault));
  std::printf("%s %llx\n", label, hashOf(v.data(), bytes));
}

#define GLOBAL_INDEX (blockIdx.x * blockDim.x + threadIdx.x)

inline cudaStream_t stream() {
  cudaStream_t s;
  CHECK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
  return s;
}

template <class F> cudaGraph_t capture(cudaStream_t s, F f) {
  cudaGraph_t g;
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  f();
  CHECK(cudaStreamEndCapture(s, &g));
  return g;
}

inline cudaGraphExec_t instantiate(cudaGraph_t g) {
  cudaGraphExec_t x;
  CHECK(cudaGraphInstantiate(&x, g, 0));
  return x;
}

inline void drop(const void *p) { CHECK(cudaFree(const_cast<void *>(p))); }

inline void drop(cudaStream_t s) { CHECK(cudaStreamDestroy(s)); }

inline void drop(cudaEvent_t e) { CHECK(cudaEventDestroy(e)); }

inline void drop(cudaGraph_t g) { CHECK(cudaGraphDestroy(g)); }

inline void drop(cudaGraphExec_t g) { CHECK(cudaGraphExecDestroy(g)); }

template <class... T> void release(T... all) { (drop(all), ...); }
