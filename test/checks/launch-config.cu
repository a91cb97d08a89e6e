// RUN: %verify %kernels/launch-config
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>

__global__ void idle() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void number(int *out, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    out[index] = index;
}
__global__ void strided(int *out, int count) {
  for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
       index += gridDim.x * blockDim.x)
    out[index] = index;
}
__global__ void reverse(int *values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}
static void run(int blocks, int threads) { idle<<<blocks, threads>>>(); }

void limits(CUfunction kernel) {
  idle<<<1, 2048>>>(); // expect: launch-config: the limit is 1024
  idle<<<256, 4096>>>(); // expect: launch-config: the grid comes first
  idle<<<1, dim3(1, 1, 128)>>>(); // expect: launch-config
  idle<<<dim3(1, 70000), 32>>>(); // expect: launch-config
  idle<<<100 / 256, 256>>>(); // expect: launch-config: is empty
  bounded<<<1, 256>>>(); // expect: launch-config: the limit is 128
  idle<<<1, 32, 64 << 10>>>(); // expect: launch-config
  run(1, 2000); // expect: launch-config
  cuLaunchKernel(kernel, 1, 1, 1, 64, 64, 1, 0, nullptr, nullptr, nullptr); // expect: launch-config
}
void coverage(int *unknown, int count) {
  int *out;
  cudaMalloc(&out, 1000 * sizeof(int));
  number<<<1000 / 256, 256>>>(out, 1000); // expect: launch-config: round the grid up
  number<<<(count + 255) / count, 256>>>(unknown, count); // expect: launch-config: divide by 256
  number<<<(count + 127) / 256, 128>>>(unknown, count); // expect: launch-config: divide by 128
}
void ceilingTooLate() {
  int *out, count = 1000;
  cudaMalloc(&out, count * sizeof(int));
  number<<<ceil(count / 256), 256>>>(out, count); // expect: launch-config
  number<<<ceilf(count / 256.f), 256>>>(out, count);
}
void sharedMemory(int *values) {
  reverse<<<1, 64>>>(values); // expect: launch-config: is given 0
  reverse<<<1, 64, 64>>>(values); // expect: launch-config: is given 64
}

// Silent.
void inParts() {
  int *out;
  cudaMalloc(&out, 1000 * sizeof(int));
  number<<<3, 256>>>(out, 1000);
  number<<<1, 232>>>(out + 768, 232);
}
void right(int *values, int count) {
  int *out;
  cudaMalloc(&out, 1000 * sizeof(int));
  number<<<(1000 + 255) / 256, 256>>>(out, 1000);
  strided<<<2, 256>>>(out, 1000);
  number<<<(count + 255) / 256, 256>>>(values, count);
  reverse<<<1, 64, 64 * sizeof(int)>>>(values);
  const int blocks = count / 256;
  if (blocks > 0)
    idle<<<blocks, 256>>>();
}

// A launch that cannot start is not also short of shared memory.
__global__ void claims(int *count) {
  extern __shared__ float claimed[];
  if (threadIdx.x < atomicAdd(count, 1))
    claimed[threadIdx.x] = 1;
}
void claimTooMany(int *count) {
  claims<<<1, 2048>>>(count); // expect: launch-config
}
