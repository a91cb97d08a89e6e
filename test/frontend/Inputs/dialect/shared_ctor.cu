struct S {
  int a;
  __device__ S() : a(0) {}
};
__global__ void k() { __shared__ S s; }
