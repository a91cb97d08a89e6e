// The host's early read of managed memory is trapped, and the kernel still reaches the page.
// RUN: %nvcc
// RUN: sh -c '"$@"; test $? -le 1' - %cuvet run --deep -- %t 2>&1 | FileCheck %s
__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }

int main() {
  int *slots = nullptr;
  cudaMallocManaged(&slots, 32 * sizeof(int));
  number<<<1, 32>>>(slots);
  // CHECK: {{managed.cu:11: error: host code reads .* \[host-access-in-flight\]|needs memory protection keys}}
  const int early = slots[31];
  number<<<1, 32>>>(slots);
  return cudaDeviceSynchronize() != cudaSuccess || slots[31] != 31 || early > 31 ? 3 : 0;
}
