// RUN: %verify %kernels/use-after-teardown
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int afterReset() {
  int *device, *pinned;
  cudaStream_t stream;
  cudaMalloc(&device, 128);
  cudaMallocHost(&pinned, 128);
  cudaStreamCreate(&stream);
  cudaDeviceReset(); // note: the context ends here
  fill<<<1, 32>>>(device); // expect: use-after-teardown
  cudaStreamSynchronize(stream); // expect: use-after-teardown
  cudaFree(device); // expect: use-after-teardown
  return pinned[0]; // expect: use-after-teardown
}
void afterContext(CUcontext context) {
  CUdeviceptr device;
  cuMemAlloc(&device, 128);
  cuCtxDestroy(context);
  cuMemFree(device); // expect: use-after-teardown
}
struct Buffer {
  void reserve() { cudaMalloc(&data, 128); }
  ~Buffer() {
    cudaFree(data); // expect: use-after-teardown
  }
  int *data = nullptr;
};
void ownerOutlivesReset() {
  Buffer buffer;
  buffer.reserve();
  cudaDeviceReset();
}

struct Cache {
  void reserve() { cudaMalloc(&data, 128); }
  ~Cache() {
    if (data)
      cudaFree(data); // expect: use-after-teardown: at exit
  }
  int *data = nullptr;
};
Cache cache; // note: after main returns
void fillCache() { cache.reserve(); }

// Silent: it is made after the reset, or the constructor starts CUDA first.
void allocatedAfter() {
  int *device;
  cudaDeviceReset();
  cudaMalloc(&device, 128);
  cudaFree(device);
}
struct Eager {
  Eager() { cudaMalloc(&data, 128); }
  ~Eager() { cudaFree(data); }
  int *data;
};
Eager eager;
