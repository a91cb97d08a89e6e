// The argument array holds the address of each argument.
#include "../check.h"

__global__ void mark(int *flag) { *flag = 1; }

int main() {
  int *flag = nullptr;
  CHECK(cudaMalloc(&flag, sizeof(int)));
  void *arguments[] = {&flag};
  CHECK(cudaLaunchKernel(mark, dim3(1), dim3(1), arguments));
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(flag));
}
