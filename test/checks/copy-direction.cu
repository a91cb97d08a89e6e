// RUN: %verify %kernels/copy-direction
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>
#include <vector>

void everyForm(cudaStream_t stream) {
  float host[64] = {}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost); // expect: copy-direction: use cudaMemcpyHostToDevice
  cudaMemcpyAsync(host, device, sizeof host, cudaMemcpyHostToDevice, stream); // expect: copy-direction
  cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToDevice); // expect: copy-direction
  cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToHost); // expect: copy-direction
  cudaMemcpy2D(host, 32, device, 32, 32, 8, cudaMemcpyHostToDevice); // expect: copy-direction
  cuMemcpyDtoH(device, (CUdeviceptr)host, sizeof host); // expect: copy-direction
}
void described() {
  float host[64] = {}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 4, 4);
  copy.dstPtr = make_cudaPitchedPtr(device, 16, 4, 4);
  copy.extent = make_cudaExtent(16, 4, 4);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy); // expect: copy-direction: 'copy.dstPtr'
}

static void upload(void *to, const void *from, size_t bytes) {
  cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice); // note: is called here
}
void throughWrapper() {
  std::vector<float> host(64);
  float *device;
  cudaMalloc(&device, 256);
  upload(device, host.data(), 256);
  upload(host.data(), device, 256); // expect: copy-direction
}

class Image {
public:
  Image() { cudaMalloc(&pixels, 256); }
  void save(float *host) {
    cudaMemcpy(host, pixels, 256, cudaMemcpyHostToDevice); // expect: copy-direction
  }

private:
  float *pixels;
};

// Silent: inferred kinds, and memory that either side can reach.
void eitherSide(float *unknown) {
  float host[64] = {}, *device, *managed, *pinned;
  cudaMalloc(&device, sizeof host);
  cudaMallocManaged(&managed, sizeof host);
  cudaMallocHost(&pinned, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyDefault);
  cudaMemcpy(managed, host, sizeof host, cudaMemcpyHostToHost);
  cudaMemcpy(managed, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(pinned, device, sizeof host, cudaMemcpyDeviceToDevice);
  cudaMemcpy(unknown, host, sizeof host, cudaMemcpyHostToDevice);
}
void kindByFlag(bool onDevice, const float *host) {
  float *buffer;
  if (onDevice)
    cudaMalloc(&buffer, 256);
  else
    buffer = (float *)malloc(256);
  cudaMemcpy(buffer, host, 256, onDevice ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost);
}
