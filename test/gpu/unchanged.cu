// A kernel with no PTX runs unchanged, and its red zones are read before the next one runs.
// RUN: nvcc -w -g -arch=native %s -o %t
// RUN: not %cuvet run --deep -- %t 2>&1 | FileCheck %s --implicit-check-not=error:
__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  int *buffer = nullptr;
  cudaMalloc(&buffer, 100);
  number<<<1, 25>>>(buffer);
  // CHECK: unchanged.cu:[[@LINE+1]]: error: kernel 'number' writes past the end {{.*}} byte 100,
  number<<<1, 27>>>(buffer);
  number<<<1, 25>>>(buffer);
  cudaFree(buffer);
}
// CHECK: -arch=sm_NN
