// Both pitches and the width are in bytes.
#include "../check.h"

int main() {
  static float image[10][50];
  const size_t row = sizeof image[0];
  float *device = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&device, &pitch, row, 10));
  CHECK(cudaMemcpy2D(device, pitch, image, row, row, 10, cudaMemcpyHostToDevice));
  CHECK(cudaFree(device));
}
