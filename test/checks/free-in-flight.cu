// RUN: %verify %kernels/free-in-flight
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }

void otherStream() {
  int *slots;
  cudaStream_t work, upkeep;
  cudaStreamCreate(&work);
  cudaStreamCreate(&upkeep);
  cudaMallocAsync(&slots, 128, work);
  number<<<1, 32, 0, work>>>(slots); // note: in 'work'
  cudaFreeAsync(slots, upkeep); // expect: free-in-flight: in 'upkeep'
}
void staging(int *device, cudaStream_t stream) {
  int *host;
  cudaMallocHost(&host, 128);
  cudaMemcpyAsync(device, host, 128, cudaMemcpyHostToDevice, stream);
  cudaFreeHost(host); // expect: free-in-flight: does not promise
}

// Silent: an event orders the two, and programs rely on cudaFree's wait.
void ordered() {
  int *slots;
  cudaStream_t work, upkeep;
  cudaEvent_t done;
  cudaStreamCreate(&work);
  cudaStreamCreate(&upkeep);
  cudaEventCreate(&done);
  cudaMallocAsync(&slots, 128, work);
  number<<<1, 32, 0, work>>>(slots);
  cudaEventRecord(done, work);
  cudaStreamWaitEvent(upkeep, done);
  cudaFreeAsync(slots, upkeep);
  cudaMalloc(&slots, 128);
  number<<<1, 32, 0, work>>>(slots);
  cudaFree(slots);
}
