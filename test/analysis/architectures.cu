// RUN: %verify %s --ignore 'unchecked-*'
// Device code is seen for one architecture, and the host may choose a launch for another.

__global__ void reduce(int *out, int *scratch) {
#if __CUDA_ARCH__ >= 600
  scratch[threadIdx.x] = 0;
#endif
  out[threadIdx.x] = 0;
}

void launch(int major, int *out, int *scratch) {
  if (major < 6)
    reduce<<<1, 32>>>(out, nullptr);
  else
    reduce<<<1, 32>>>(out, scratch);
}
