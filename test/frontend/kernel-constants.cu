// A kernel's constexpr locals are numbers in the IR, and the functions behind them are left out.
// RUN: not %cuvet check --dump ir %s 2>&1 | FileCheck %s --implicit-check-not='call rowsOf'

__device__ constexpr int rowsOf(int kind) { return kind == 1 ? 8 : 64; }

template <int kKind> __global__ void fill(float *out) {
  constexpr int kRows = rowsOf(kKind), kOne = 1;
  const int &same = threadIdx.x < 2 ? kRows : kRows;
  out[same + kOne] = 0;
}

cudaError_t launch() {
  float *out = nullptr;
  (void)cudaMalloc(&out, 16 * sizeof(float));
  // CHECK-NOT: error:
  fill<1><<<1, 1>>>(out);
  // CHECK: kernel-constants.cu:[[@LINE+1]]:{{.*}}[kernel-out-of-bounds]
  fill<2><<<1, 1>>>(out);
  (void)cudaFree(out);
  return cudaGetLastError();
}
// CHECK: 1 error, 0 warnings
