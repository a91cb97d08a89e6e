// RUN: %verify %kernels/size-units
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>
#include <vector>

void elementsForBytes(const float *host, int count) {
  float *device;
  cudaMalloc(&device, count * sizeof(float));
  cudaMemcpy(device, host, count, cudaMemcpyHostToDevice); // expect: size-units: multiply it by sizeof(float)
  cudaMemset(device, 0, count); // expect: size-units
}
void vectorSize(const std::vector<int> &host) {
  int *device;
  cudaMalloc(&device, host.size() * sizeof(int));
  cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice); // expect: size-units
}
void vectorSizeAlone(const std::vector<int> &host, int *device) {
  cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice); // expect: size-units
}
void allocatesElements(const float *host, int count) {
  float *device;
  cudaMalloc(&device, count);
  cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice); // expect: copy-out-of-bounds
}
template <class T> void clear(T *values, int count) {
  cudaMemset(values, 0, count); // expect: size-units: 'count' is the number of elements
}
static void clearBytes(void *buffer, size_t length) { cudaMemset(buffer, 0, length); }
void throughWrappers(int count) {
  float *device;
  cudaMalloc(&device, count * sizeof(float));
  clear(device, count);
  clearBytes(device, count); // expect: size-units
}
template <class T> T *allocate(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T)); // expect: size-units: already in bytes
  return made;
}
float *bytesForElements(int count) { return allocate<float>(count * sizeof(float)); }
float *oneTerm(int count) {
  float *device;
  cudaMalloc(&device, count + 1 * sizeof(float)); // expect: size-units: only one term
  return device;
}
void words(CUdeviceptr device, int count) {
  cuMemsetD32(device, 0, count * sizeof(int)); // expect: size-units: counts words
}
void offsetInBytes(float *device, const float *host, int skip) {
  cudaMemcpy(device + skip * sizeof(float), host, 16, cudaMemcpyHostToDevice); // expect: size-units
}

// Silent: byte buffers, sizes in bytes, the start of a buffer, and an arena.
struct Header { int count, flags; };
void right(const float *host, int count, size_t bytes) {
  char *text;
  float *device, *sized;
  void *arena;
  cudaMalloc(&text, count);
  cudaMemset(text, 0, count);
  cudaMalloc(&sized, bytes);
  cudaMemcpy(sized, host, bytes, cudaMemcpyHostToDevice);
  cudaMalloc(&device, count * sizeof(float));
  cudaMemset(device, 0, sizeof(float));
  cudaMemset(device, 0, count * 4);
  cudaMalloc(&arena, sizeof(Header) + count * sizeof(float) + bytes);
  cudaMemset((char *)arena + sizeof(Header), 0, count * sizeof(float));
}

// Silent: one sizeof counts bits, or elements.
#define SAME(call) call
template <class Key, class Count> void perBitAndByte(int blocks) {
  Count *counts;
  const int bits = 8 * sizeof(Key);
  cudaMalloc(&counts, sizeof(Key) * 8 * sizeof(Count));
  cudaMalloc(&counts, blocks * (bits + 1) * sizeof(Count));
  cudaMemset(counts + bits, 0, sizeof(Count));
  allocate<Count>(blocks * sizeof(Key) * 8);
}
void countsWithSizeof(int blocks) {
  perBitAndByte<unsigned, unsigned>(blocks);
  perBitAndByte<short, long>(blocks);
  perBitAndByte<float, float>(blocks);
  int *bins;
  cudaMalloc(&bins, sizeof(int) * sizeof(int) * 8);
  SAME(cudaMalloc(&bins, 256 * sizeof(int) * blocks * sizeof *bins));
}
#define BIN_BYTES (256 * sizeof(int))
void scaledTwice(int count) {
  int *bins;
  float *values;
  const size_t bytes = count * 8 * sizeof(int);
  cudaMalloc(&bins, bytes * sizeof(int)); // expect: size-units: already in bytes
  SAME(cudaMalloc(&bins, BIN_BYTES * sizeof(int))); // expect: size-units: already in bytes
  cudaMalloc(&values, count * sizeof(float) * sizeof(float)); // expect: size-units: already in bytes
}
