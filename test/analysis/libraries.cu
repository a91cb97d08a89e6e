// RUN: %verify %s --ignore 'leak,unchecked-*'
// Thrust and CUB.
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int wrong(int *out, size_t room) {
  int *device, host[32] = {};
  cudaMalloc(&device, sizeof host);
  thrust::fill(device, device + 32, 0); // expect: device-pointer-on-host
  thrust::fill(thrust::device, host, host + 32, 0); // expect: host-pointer-on-device
  cub::DeviceReduce::Sum(device, room, host, out, 32); // expect: host-pointer-on-device
  thrust::device_vector<int> owner(16);
  int *raw = thrust::raw_pointer_cast(owner.data());
  fill<<<1, 32>>>(raw); // expect: kernel-out-of-bounds
  cudaFree(raw); // expect: mismatched-free
  return 0;
}
void outlivesVector() {
  int *raw;
  {
    thrust::device_vector<int> owner(32);
    raw = thrust::raw_pointer_cast(owner.data());
  }
  fill<<<1, 32>>>(raw); // expect: use-after-free
}

int right(int *out) {
  int *device;
  cudaMalloc(&device, 128);
  thrust::fill(thrust::device, device, device + 32, 0);
  const thrust::device_ptr<int> wrapped(device);
  thrust::fill(wrapped, wrapped + 32, 1);
  size_t room = 0;
  cub::DeviceReduce::Sum(nullptr, room, device, out, 32);
  return wrapped[0];
}
