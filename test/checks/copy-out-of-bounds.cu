// RUN: %verify %kernels/copy-out-of-bounds
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <typeinfo>
#include <vector>

__device__ float threshold;
__constant__ int table[16];

void constants(const float *host) {
  float *device, small[4];
  cudaMalloc(&device, 32 * sizeof(float)); // note: allocated here
  cudaMemcpy(device, host, 33 * sizeof(float), cudaMemcpyHostToDevice); // expect: copy-out-of-bounds: the buffer has 128
  cudaMemcpy(device + 1, host, 32 * sizeof(float), cudaMemcpyHostToDevice); // expect: copy-out-of-bounds: from byte 4
  cudaMemcpy(device - 1, host, sizeof(float), cudaMemcpyHostToDevice); // expect: copy-out-of-bounds: before the start
  cudaMemcpy(small, device, 32 * sizeof(float), cudaMemcpyDeviceToHost); // expect: copy-out-of-bounds
  cudaMemset(device, 0, 129); // expect: copy-out-of-bounds
  cudaMemcpy2D(device, 64, host, 64, 64, 3, cudaMemcpyHostToDevice); // expect: copy-out-of-bounds
  cudaMemcpyToSymbol(table, host, sizeof table, 4); // expect: copy-out-of-bounds
}
void symbolic(const int *host, int count) {
  int *device;
  cudaMalloc(&device, count * sizeof(int));
  cudaMemcpy(device, host, (count + 1) * sizeof(int), cudaMemcpyHostToDevice); // expect: copy-out-of-bounds
  std::vector<int> half(count);
  cudaMemcpy(half.data(), device, 2 * count * sizeof(int), cudaMemcpyDeviceToHost); // expect: copy-out-of-bounds
}
void lastChunk(const char *host) {
  char *device;
  cudaMalloc(&device, 1000);
  for (int start = 0; start < 1000; start += 64)
    cudaMemcpy(device + start, host, 64, cudaMemcpyHostToDevice); // expect: copy-out-of-bounds: from byte 960
  for (int start = 0; start < 1000; start += 64)
    cudaMemcpy(device + start, host, start + 64 < 1000 ? 64 : 1000 - start, cudaMemcpyHostToDevice);
}
void emptyVector(const int *device, int count) {
  std::vector<int> result;
  cudaMemcpy(result.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost); // expect: copy-out-of-bounds
}

// Silent.
template <class T> void byType(const void *host) {
  T *device;
  cudaMalloc(&device, sizeof(T));
  if (typeid(T) == typeid(double))
    cudaMemcpy(device, host, 8, cudaMemcpyHostToDevice);
}
template void byType<float>(const void *);
void right(const int *host, int count, int part) {
  int *device;
  cudaMalloc(&device, count * sizeof(int));
  cudaMemcpy(device + 1, host, (count - 1) * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(device, host, part * sizeof(int), cudaMemcpyHostToDevice);
  for (int chunk = 0; chunk < 4; ++chunk)
    cudaMemcpy(device + chunk * (count / 4), host, count / 4 * sizeof(int), cudaMemcpyHostToDevice);
}
static void clearIfItFits(char *device, size_t size, size_t wanted) {
  if (wanted <= size)
    cudaMemset(device, 0, wanted);
}
void guarded() {
  char *device;
  cudaMalloc(&device, 16);
  clearIfItFits(device, 16, 32);
}
