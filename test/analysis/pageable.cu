// RUN: %verify %s --ignore 'unchecked-*'
// A file that asks whether the device reaches pageable memory may hand it to kernels.

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  if (!properties.pageableMemoryAccess)
    return 0;
  int slots[32];
  fill<<<1, 32>>>(slots);
  return cudaDeviceSynchronize();
}
