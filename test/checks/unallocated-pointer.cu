// RUN: %verify %kernels/unallocated-pointer
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>
#include <cstring>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }
__global__ void optional(int *out, const int *bias) {
  out[threadIdx.x] = bias ? bias[threadIdx.x] : 0;
}
__global__ void flagged(int *out, const int *bias, bool biased) {
  out[threadIdx.x] = biased ? bias[threadIdx.x] : 0;
}

void neverAssigned(const int *host) {
  int *device; // note: here
  cudaMemcpy(device, host, 64, cudaMemcpyHostToDevice); // expect: unallocated-pointer
}
void nullInKernel() {
  int *device = nullptr;
  fill<<<1, 32>>>(device); // expect: unallocated-pointer
}
void freed() {
  int *device;
  cudaFree(device); // expect: unallocated-pointer
}
void hostSide(const int *device) {
  int *host = nullptr;
  cudaMemcpy(host, device, 64, cudaMemcpyDeviceToHost); // expect: unallocated-pointer
}
struct Pair { int *first, *second; };
void forgottenMember() {
  Pair pair{};
  cudaMalloc(&pair.first, 128);
  cudaMemset(pair.first, 0, 128);
  cudaMemset(pair.second, 0, 128); // expect: unallocated-pointer
}
void flagSaysUsed(int *out) {
  flagged<<<1, 32>>>(out, nullptr, true); // expect: unallocated-pointer
}
void driver(const int *host) {
  CUdeviceptr device = 0;
  cuMemcpyHtoD(device, host, 64); // expect: unallocated-pointer
}

// Silent.
void notFollowed(int *out) {
  optional<<<1, 32>>>(out, nullptr);
  flagged<<<1, 32>>>(out, nullptr, false);
  cudaFree(nullptr);
  cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice);
}
void sameFlag(bool wanted) {
  int *device = nullptr;
  if (wanted)
    cudaMalloc(&device, 128);
  if (wanted)
    fill<<<1, 32>>>(device);
  cudaFree(device);
}
void lazily(int count) {
  int *device = nullptr;
  for (int pass = 0; pass < count; ++pass) {
    if (pass == 0)
      cudaMalloc(&device, 128);
    fill<<<1, 32>>>(device);
  }
}
struct Tensors { int *weights, *biases, *scales; };
void carvedThroughTable(const int *sizes) {
  Tensors tensors;
  int **slots[] = {&tensors.weights, &tensors.biases, &tensors.scales}, *arena;
  cudaMalloc(&arena, 4096);
  for (int **slot : slots) {
    *slot = arena;
    arena += *sizes++;
  }
  fill<<<1, 32>>>(tensors.scales);
}
struct Model { char head[8]; int *tensors[4]; char tail[8]; };
void spreadBetweenRuns(bool named, const char *name, int index, int *arena) {
  Model model;
  model.tensors[index] = arena;
  if (named) {
    memcpy(model.head, name, 8);
    memcpy(model.tail, name, 8);
  }
  cudaMemset(model.tensors[0], 0, 4);
}
struct Plan { int length, *data; };
void loopAfterLoop(int count) {
  Plan plans[16];
  for (int index = 0; index < count; ++index)
    plans[index].length = 128;
  for (int index = 0; index < count; ++index)
    cudaMalloc(&plans[index].data, plans[index].length);
  for (int index = 0; index < count; ++index)
    cudaFree(plans[index].data);
}
void firstOfTable(int count) {
  int **rows = (int **)malloc(count * sizeof(int *));
  for (int index = 0; index < count; ++index)
    cudaMalloc(&rows[index], 128);
  cudaFree(rows[0]);
}
void prepare(int **);
void setElsewhere() {
  int *device;
  prepare(&device);
  fill<<<1, 32>>>(device);
}
