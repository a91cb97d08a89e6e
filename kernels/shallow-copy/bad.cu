// The uploaded struct still points to the host's array.
#include "../check.h"

struct Series {
  float *values;
  int count;
};

__global__ void halve(const Series *series) {
  if (threadIdx.x < series->count)
    series->values[threadIdx.x] /= 2;
}

int main() {
  float *values = static_cast<float *>(std::calloc(32, sizeof(float)));
  Series series{values, 32};
  Series *device = nullptr;
  CHECK(cudaMalloc(&device, sizeof series));
  CHECK(cudaMemcpy(device, &series, sizeof series, cudaMemcpyHostToDevice));
  halve<<<1, 32>>>(device); // expect: shallow-copy
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(device));
  std::free(values);
}
