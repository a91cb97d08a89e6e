// A missing header and a parse error cost only the findings that depend on them.
// RUN: not %cuvet check %s | FileCheck %s --implicit-check-not='{{error|warning}}:'
#include <third_party/gone.h>

cudaError_t allocatedByBrokenCode() {
  float *first = nullptr, *second = nullptr, *third = nullptr;
  gone::allocate(&first);
  Gone<float> owner(&second);
  third = = gone();
  (void)cudaMemset(first, 0, 4);
  (void)cudaMemset(second, 0, 4);
  return cudaMemset(third, 0, 4);
}

// One letter from `buffers`, which Clang must not guess.
cudaError_t misspelt() {
  float *buffers = nullptr;
  return cudaMemset(buffer, 0, 4);
}

template <class T> cudaError_t independent() {
  T *never = nullptr;
  // CHECK: recovery.cu:[[@LINE+1]]:{{.*}} error: {{.*}}[unallocated-pointer]
  return cudaMemset(never, 0, 4);
}
int main() { return independent<int>(); }

// CHECK: partly analysed: {{.*}}recovery.cu:3: 'third_party/gone.h' file not found
// CHECK: 0 of 1 file analysed whole, 1 in part
