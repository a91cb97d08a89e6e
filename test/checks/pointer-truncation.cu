// RUN: %verify %kernels/pointer-truncation
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>
#include <cstdint>

void throughUnsigned(const float *host) {
  CUdeviceptr device;
  cuMemAlloc(&device, 64);
  const unsigned cut = device; // note: upper half is lost
  cuMemcpyHtoD(cut, host, 64); // expect: pointer-truncation
}
void legacyLaunch(CUfunction kernel) {
  CUdeviceptr device;
  cuMemAlloc(&device, 64);
  cuParamSeti(kernel, 0, device); // expect: pointer-truncation
  cuParamSetSize(kernel, 8);
  cuFuncSetBlockShape(kernel, 16, 1, 1);
  cuLaunchGrid(kernel, 1, 1);
}
void narrowOutParameter() {
  float *image;
  int pitch;
  cudaMallocPitch((void **)&image, (size_t *)&pitch, 400, 10); // expect: pointer-truncation: writes 8 bytes
  unsigned available, total;
  cudaMemGetInfo((size_t *)&available, (size_t *)&total); // expect: pointer-truncation
}

// Silent: the low bits only say how it is aligned, and both halves are passed.
bool aligned(CUfunction kernel) {
  CUdeviceptr device;
  cuMemAlloc(&device, 64);
  cuParamSetv(kernel, 0, &device, sizeof device);
  cuParamSeti(kernel, 8, device);
  cuParamSeti(kernel, 12, device >> 32);
  cuLaunchGrid(kernel, 1, 1);
  cuMemsetD8(static_cast<uintptr_t>(device), 0, 64);
  return static_cast<unsigned>(device) % 16 == 0;
}
