#include <cuda_runtime_api.h>

void stage() {
  void *frame = nullptr;
  if (cudaMallocHost(&frame, 64) != cudaSuccess)
    return;
  (void)cudaFree(frame);
#ifdef FROM_CMAKE
  cudaDeviceSynchronize();
#endif
}
