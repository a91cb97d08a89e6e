// RUN: %compile
// RUN: %unchanged 1 0 %t
#include "programs.h"

// One thread only launches, which is allowed while another captures in global mode.
#include <atomic>
#include <chrono>
#include <thread>
template <int N> __global__ void add(int *p) { p[threadIdx.x] += N; }
template <int N> void all(int *p, cudaStream_t s) {
  if (p) {
    add<N><<<1, 64, 0, s>>>(p);
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  } else {
    cudaFuncAttributes a;
    CHECK(cudaFuncGetAttributes(&a, add<N>));
  }
  if constexpr (N > 1)
    all<N - 1>(p, s);
}
int main() {
  int *a = zeros<int>(64), *b = zeros<int>(64);
  auto s = stream(), t = stream();
  all<24>(nullptr, t);
  std::atomic<bool> done{false};
  std::thread worker([&] {
    CHECK(cudaSetDevice(0));
    all<24>(b, t);
    done = true;
  });
  while (!done) {
    drop(capture(s, [&] {
      add<1><<<1, 64, 0, s>>>(a);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  worker.join();
  WANT(get(b, 64)[0] == 300);
  release(s, t, a, b);
}
