// REQUIRES: sm_90
// RUN: nvcc -w -std=c++17 -O2 -arch=sm_90a %s -o %t
// RUN: %unchanged 1 0 %t
#include "programs.h"

// As CUTLASS does: the real body exists only for sm_90a.
__global__ void which(int *o) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  *o = 1;
#else
  *o = 2;
#endif
}
int main() {
  int *o = zeros<int>(1);
  which<<<1, 1>>>(o);
  WANT(get(o, 1)[0] == 1);
  drop(o);
}
