template <class T> __device__ T *smem() {
  extern __shared__ T s[];
  return s;
}
__shared__ int g[4];
extern __shared__ int one;
__device__ void d() {
  __shared__ int a[4];
  static __shared__ int b;
  volatile __shared__ float c[2];
  __device__ __shared__ int e;
  auto l = [=] { a[0] = b; };
  l();
  goto x;
  __shared__ int z;
x:;
}
__global__ void k() {
  smem<int>();
  d();
  __shared__ __align__(16) char buf[16];
  __shared__ alignas(16) char buf2[16];
  alignas(16) __shared__ char buf3[16];
  extern __shared__ __align__(8) char dyn[];
}
