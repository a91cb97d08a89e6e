// What the twins of --deep share. Indices reach their kernels through device memory, so that only a
// check inside the kernel can see them.
#pragma once

#include "check.h"

constexpr int kLength = 32;

__device__ long indices[2];
__device__ int result;

/// Sets the index that the next kernel writes at, and the one that it reads at.
inline void aim(long written, long read) {
  const long both[] = {written, read};
  CHECK(cudaMemcpyToSymbol(indices, both, sizeof both));
  CHECK(cudaDeviceSynchronize());
}

/// Fails where the last kernel has faulted.
inline int finish() {
  int value = 0;
  CHECK(cudaMemcpyFromSymbol(&value, result, sizeof value));
  return value;
}

inline int *zeroed() {
  int *cells = nullptr;
  CHECK(cudaMalloc(&cells, kLength * sizeof(int)));
  CHECK(cudaMemset(cells, 0, kLength * sizeof(int)));
  return cells;
}

inline cudaStream_t newStream() {
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

// Each makes its accesses on its second thread, which no trace on the host follows.

__global__ void inGlobal(int *cells) {
  if (threadIdx.x == 1) {
    cells[indices[0]] = 7;
    result = cells[indices[1]];
  }
}

__global__ void inShared() {
  __shared__ int cells[kLength];
  __shared__ int neighbour[kLength];
  cells[threadIdx.x] = neighbour[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 1) {
    cells[indices[0]] = 7;
    result = cells[indices[1]] + neighbour[indices[1] & 1];
  }
}

__global__ void inLocal() {
  int cells[kLength] = {};
  if (threadIdx.x == 1) {
    cells[indices[0]] = 7;
    result = cells[indices[1]];
  }
}

__global__ void writeAt(int *cells) {
  if (threadIdx.x == 1)
    cells[indices[0]] = 7;
}

__global__ void readAt(const int *cells) {
  if (threadIdx.x == 1)
    result = cells[indices[1]];
}

__global__ void throughTable(int *const *table) {
  if (threadIdx.x == 1) {
    (*table)[indices[0]] = 7;
    result = (*table)[indices[1]];
  }
}
