// RUN: %verify %kernels/device-pointer-on-host
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

struct Node { float *values; int count; };
__device__ int counter;
__managed__ int visible;

float everyForm(FILE *file, float *host) {
  float *device;
  Node *node;
  cudaMalloc(&device, 128); // note: allocated here
  cudaMalloc(&node, sizeof(Node));
  device[3] = 1; // expect: device-pointer-on-host: writes to 'device[3]'
  node->count = 2; // expect: device-pointer-on-host
  cudaMalloc(&node->values, 128); // expect: device-pointer-on-host
  memcpy(host, device, 128); // expect: device-pointer-on-host: memcpy reads
  fwrite(device, 4, 32, file); // expect: device-pointer-on-host
  std::fill(device, device + 32, 0.f); // expect: device-pointer-on-host
  std::vector<float> copy(device, device + 32); // expect: device-pointer-on-host
  counter = 1; // expect: device-pointer-on-host: cudaMemcpyToSymbol
  visible = 1;
  return *device; // expect: device-pointer-on-host
}

static float sum(const float *values, int count) {
  float total = 0;
  for (int index = 0; index < count; ++index)
    total += values[index]; // note: the access is here
  return total;
}
float inHelper(int count) {
  float *device;
  cudaMalloc(&device, count * sizeof(float));
  return sum(device, count); // expect: device-pointer-on-host
}

class Histogram {
public:
  Histogram() { cudaMalloc(&bins, 1024); }
  int at(int index) const {
    return bins[index]; // expect: device-pointer-on-host
  }

private:
  int *bins;
};

void tableOnDevice() {
  float **rows;
  cudaMalloc(&rows, 4 * sizeof(float *));
  for (int row = 0; row < 4; ++row)
    cudaMalloc(&rows[row], 128); // expect: device-pointer-on-host
}

// Silent.
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
__host__ __device__ float head(const float *values) { return values[0]; }
__global__ void onDevice(float *values) { values[1] = head(values); }
void offloaded(float *host) {
  float *device;
  cudaMalloc(&device, 128);
#pragma acc parallel loop deviceptr(device)
  for (int index = 0; index < 32; ++index)
    device[index] = index;
  cudaMemcpy(host, device, 128, cudaMemcpyDeviceToHost);
}
size_t arithmetic() {
  float *device, *managed, host[2] = {};
  Node *node;
  cudaMalloc(&device, 128);
  cudaMalloc(&node, sizeof(Node));
  cudaMallocManaged(&managed, 128);
  cudaMemset(&device[0], 0, 128);
  cudaMemset(&node->count, 0, sizeof node->count);
  each<<<1, 32>>>([=] __device__(int index) { device[index] = 1; });
  onDevice<<<1, 1>>>(device);
  cudaDeviceSynchronize();
  managed[0] = head(host);
  printf("%p\n", device);
  return sizeof *device;
}

struct Flipped {
  Flipped() { cudaMalloc(&front, 64), cudaMalloc(&back, 64); }
  virtual float first() const {
    const float *shown = flipped ? back : front;
    return shown[0]; // expect: device-pointer-on-host
  }
  float again() const { return Flipped::first(); }

  float *front, *back;
  bool flipped = false;
};
