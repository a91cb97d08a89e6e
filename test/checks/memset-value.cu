// RUN: %verify %kernels/memset-value
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>
#include <cfloat>
#include <climits>

static void fill(void *device, int value, size_t bytes) { cudaMemset(device, value, bytes); }

void wrong(float *values, int *counts, float start) {
  cudaMemset(values, 1.5f, 64); // expect: memset-value
  cudaMemset(values, -FLT_MAX, 64); // expect: memset-value
  cudaMemset(values, start, 64); // expect: memset-value
  cudaMemsetAsync(counts, INT_MAX, 64); // expect: memset-value
  cudaMemset2D(counts, 64, 256, 64, 2); // expect: memset-value
  fill(counts, 1000, 64); // expect: memset-value
}

// Silent: zero, one byte, and words that repeat a byte.
void right(float *values, int *counts, CUdeviceptr words, int byte) {
  cudaMemset(values, 0.0f, 64);
  cudaMemset(counts, -1, 64);
  cudaMemset(counts, 0xff, 64);
  cudaMemset(counts, 0x3f3f3f3f, 64);
  cudaMemset(counts, 0xffffffff, 64);
  cudaMemset(counts, byte, 64);
  cuMemsetD32(words, 1000, 16);
}
