// A constexpr function's value is remembered for its arguments.
// RUN: not %cuvet check --no-cache %s 2>&1 | FileCheck %s
// RUN: not %cuvet check --no-cache --no-shortcuts %s 2>&1 | FileCheck %s
// RUN: not %cuvet check --no-cache %s -- -DOVERFLOW 2>&1 | FileCheck %s --check-prefix=OVERFLOW

constexpr int twice(int n) { return 2 * n; }

constexpr int kTwo = twice(1), kSix = twice(1) + twice(2), kMinus = -twice(twice(1));
constexpr int kThreads = twice(16);
static_assert(kTwo == 2 && kSix == 6 && kMinus == -4 && kThreads == 32);

#ifdef OVERFLOW
// OVERFLOW: constant-calls.cu:[[@LINE+1]]: constexpr variable 'kHuge' must be initialized by a constant
constexpr int kHuge = twice(1 << 30);
#endif

__global__ void kernel() {}

cudaError_t launch() {
  // CHECK-NOT: error:
  kernel<<<1, kThreads>>>();
  // CHECK: constant-calls.cu:[[@LINE+1]]:{{.*}} 2048 threads
  kernel<<<1, twice(1024)>>>();
  return cudaGetLastError();
}
// CHECK: 1 of 1 file analysed whole
