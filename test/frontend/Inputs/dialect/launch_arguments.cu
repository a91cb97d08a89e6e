__global__ void k(int *p = 0, int n = 3) {}
void f(cudaStream_t s) {
  k<<<1, 1, 0, s>>>();
  k<<<1, 1, 0, cudaStreamPerThread>>>();
  k<<<1, 1, NULL, NULL>>>();
  k<<<{1, 2}, {3, 4}>>>();
  k<<<1.5, ceil(2.0)>>>();
}
#define LAUNCH(grid) k<<<grid, {4, 4}, sizeof(int2{1, 2})>>>()
template <class T> void g(unsigned n) { LAUNCH({n}); }
void h() { g<int>(1); }
