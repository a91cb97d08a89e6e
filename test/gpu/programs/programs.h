// What these programs share. Each good one checks its own result, and each bad one has one fault.
#pragma once

#include "../../../kernels/check.h"

#include <cstdint>
#include <cstring>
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

inline void drop(void *p) { CHECK(cudaFree(p)); }

inline void drop(cudaStream_t s) { CHECK(cudaStreamDestroy(s)); }

inline void drop(cudaEvent_t e) { CHECK(cudaEventDestroy(e)); }

inline void drop(cudaGraph_t g) { CHECK(cudaGraphDestroy(g)); }

inline void drop(cudaGraphExec_t g) { CHECK(cudaGraphExecDestroy(g)); }

template <class... T> void release(T... all) { (drop(all), ...); }
