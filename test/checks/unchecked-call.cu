// RUN: %verify %kernels/unchecked-call
// RUN: %verify %s --ignore leak,unchecked-launch
#include <cuda.h>

void report(cudaError_t);
static cudaError_t clear(void *device) { return cudaMemset(device, 0, 64); }

void dropped(void *device, CUdeviceptr address) {
  cudaMemset(device, 0, 64); // expect: unchecked-call: cudaMemset is dropped
  cuMemsetD8(address, 0, 64); // expect: unchecked-call
  clear(device); // expect: unchecked-call
}
cudaError_t overwritten(void *device) {
  cudaError_t status = cudaMemset(device, 0, 64); // expect: unchecked-call: stored in 'status'
  status = cudaDeviceSynchronize();
  return status;
}

// Silent.
int checked(void *device) {
  report(cudaMemset(device, 0, 64));
  (void)cudaMemset(device, 0, 64);
  cudaError_t status;
  if ((status = cudaMemset(device, 0, 64)) != cudaSuccess) {
    cudaGetLastError();
    return 1;
  }
  int failures = cudaMemset(device, 0, 64);
  failures |= cudaMemset(device, 0, 64);
  return failures;
}
void ignoredOnPurpose() {
  const cudaError_t first = cudaSetDevice(0);
  (void)first;
  auto second = cudaSetDevice(0);
  static_cast<void>((second));
  [[maybe_unused]] cudaError_t third = cudaSetDevice(0);
}
void givesUp(bool broken, void *device) {
  if (broken) {
    cudaDeviceSynchronize();
    throw 1;
  }
  report(cudaFree(device));
}
#define POLL() report(cudaGetLastError())
void polled(void *device) {
  cudaMemset(device, 0, 64);
  cudaMemset(device, 1, 64);
  POLL();
}
static cudaError_t passOn(cudaError_t status) {
  if (status != cudaSuccess)
    exit(1);
  return status;
}
void checkerThatReturns(void *device) { passOn(cudaMemset(device, 0, 64)); }

// A handler, and what follows it, reads what was stored before something throws.
void work();
void quietWork() noexcept;
void readInHandler(void *device, bool broken) {
  cudaError_t status = cudaSetDevice(0);
  try {
    work();
    status = cudaMemset(device, 0, 64);
    try {
      work();
    } catch (int) {
    }
    status = cudaMemset(device, 1, 64);
    if (broken)
      throw 1;
  } catch (...) {
    report(status);
  }
}
cudaError_t readAfterHandler(void *device) {
  cudaError_t status;
  try {
    status = cudaMemset(device, 0, 64);
    work();
    status = cudaSuccess;
  } catch (...) {
  }
  return status;
}
void handlerCannotRead(void **device) {
  cudaError_t status, other;
  try {
    status = cudaSetDevice(0); // expect: unchecked-call: stored in 'status'
    status = cudaMalloc(device, 64);
    other = cudaSetDevice(0); // expect: unchecked-call: stored in 'other'
    work();
    status = cudaSetDevice(0); // expect: unchecked-call: stored in 'status'
    quietWork();
  } catch (...) {
    report(status);
  }
}
