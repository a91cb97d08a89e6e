// RUN: %verify %kernels/launch-arguments
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>

__global__ void fill(int *out, int value) { out[threadIdx.x] = value; }

void wrong(CUfunction kernel) {
  int *device, value = 1;
  cudaMalloc(&device, 128);
  void *tooFew[] = {&device};
  cudaLaunchKernel((void *)fill, 1, 32, tooFew); // expect: launch-arguments: has 2 parameters
  void *notAddresses[] = {device, &value};
  cudaLaunchKernel((void *)fill, 1, 32, notAddresses); // expect: launch-arguments: entry 0
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, notAddresses, nullptr); // expect: launch-arguments
}

// Silent.
void right(CUfunction kernel) {
  int *device, value = 1;
  cudaMalloc(&device, 128);
  void *arguments[] = {&device, &value, nullptr};
  cudaLaunchKernel((void *)fill, 1, 32, arguments);
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);
}
