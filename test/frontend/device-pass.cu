// A kernel is judged by the branches that the device compiles, for the architecture asked for.
// RUN: not %cuvet check %s -- -arch=sm_80 | FileCheck %s
// RUN: %cuvet check %s -- -arch=sm_75

__global__ void clear(int *p) {
#if __CUDA_ARCH__ >= 800
  *p = 0;
#endif
}

int main() {
  int local = 1;
  // CHECK: device-pass.cu:[[@LINE+1]]:{{.*}}[host-pointer-on-device]
  clear<<<1, 1>>>(&local);
  return cudaGetLastError();
}
