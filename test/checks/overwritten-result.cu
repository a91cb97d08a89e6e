// RUN: %verify %kernels/overwritten-result
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void fill(int *out) { out[threadIdx.x] = 1; }
__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }

void uploadsTheResult(int *host, cudaStream_t stream) {
  int *device;
  cudaMalloc(&device, 128);
  fill<<<1, 32, 0, stream>>>(device); // note: the kernel writes
  cudaMemcpyAsync(device, host, 128, cudaMemcpyHostToDevice, stream); // expect: overwritten-result
  cudaStreamSynchronize(stream);
  cudaFree(device);
}

// Silent: a warm-up whose buffer is then used, and a result that was read.
void warmUp(int *host, int *out) {
  int *device;
  cudaMalloc(&device, 128);
  fill<<<1, 32>>>(device);
  cudaMemcpy(device, host, 128, cudaMemcpyHostToDevice);
  copy<<<1, 32>>>(device, out);
  cudaFree(device);
}
void readFirst(int *host) {
  int *device;
  cudaMalloc(&device, 128);
  fill<<<1, 32>>>(device);
  cudaMemcpy(host, device, 128, cudaMemcpyDeviceToHost);
  cudaMemcpy(device, host, 128, cudaMemcpyHostToDevice);
  cudaFree(device);
}
