// RUN: %verify %kernels/host-access-in-flight
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cstring>

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }
__global__ void sum(const int *slots, int *total) { atomicAdd(total, slots[threadIdx.x]); }
static int *pinned() {
  int *made;
  cudaMallocHost(&made, 256);
  return made;
}
static int *managed() {
  int *made;
  cudaMallocManaged(&made, 256);
  return made;
}

int readsEarly(const int *device, cudaStream_t stream) {
  int *host = pinned();
  cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost, stream); // note: writes it here
  return host[63]; // expect: host-access-in-flight: still writes it
}
int managedResult() {
  int *slots = managed();
  number<<<1, 32>>>(slots);
  return slots[31]; // expect: host-access-in-flight
}
void refills(int *device, const int *frames, int count, cudaStream_t stream) {
  int *staging = pinned();
  for (int frame = 0; frame < count; ++frame) {
    memcpy(staging, frames + frame * 64, 256); // expect: host-access-in-flight: still reads it
    cudaMemcpyAsync(device, staging, 256, cudaMemcpyHostToDevice, stream);
  }
}
static int fetch(int *host, const int *device, cudaStream_t stream) {
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
  return *host; // expect: host-access-in-flight
}
int inWrapper(const int *device, cudaStream_t stream) { return fetch(pinned(), device, stream); }
int wrongStream(const int *device) {
  int *host = pinned();
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost, first);
  cudaStreamSynchronize(second);
  return host[0]; // expect: host-access-in-flight: synchronise 'first'
}
int recordedTooEarly(const int *device) {
  int *host = pinned();
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost);
  cudaEventSynchronize(done);
  return host[0]; // expect: host-access-in-flight
}

// Silent: an event, polling, a later copy that waits, another chunk, reads alone, pageable memory.
void waitElsewhere();
int waited(const int *device, int *total, cudaStream_t stream) {
  int *host = pinned(), *slots = managed(), result = 0;
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(done, stream);
  cudaEventSynchronize(done);
  result += host[0];
  cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost, stream);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  result += host[0];
  number<<<1, 32>>>(slots);
  cudaMemcpy(&result, total, 4, cudaMemcpyDeviceToHost);
  result += slots[0];
  number<<<1, 32>>>(slots);
  slots[32] = 1;
  waitElsewhere();
  sum<<<1, 32>>>(slots, total);
  result += slots[0];
  int pageable[4];
  cudaMemcpyAsync(pageable, device, 16, cudaMemcpyDeviceToHost, stream);
  return result + pageable[0];
}
void twoBuffers(int *device, int count, cudaStream_t stream) {
  int *staging[2] = {pinned(), pinned()};
  cudaEvent_t sent[2];
  cudaEventCreate(&sent[0]);
  cudaEventCreate(&sent[1]);
  for (int frame = 0; frame < count; ++frame) {
    cudaEventSynchronize(sent[frame % 2]);
    staging[frame % 2][0] = frame;
    cudaMemcpyAsync(device, staging[frame % 2], 256, cudaMemcpyHostToDevice, stream);
    cudaEventRecord(sent[frame % 2], stream);
  }
}
__global__ void spin(volatile int *flag) {
  while (!*flag) {
  }
}
__global__ void announce(int *result, int *flag) {
  *result = 7;
  __threadfence_system();
  *flag = 1;
}
int polls() {
  int *result = pinned(), *flag = pinned();
  announce<<<1, 1>>>(result, flag);
  while (!*(volatile int *)flag) {
  }
  return *result;
}
void signals() {
  int *flag = pinned();
  spin<<<1, 1>>>(flag);
  *flag = 1;
}
