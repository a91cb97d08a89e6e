template <class F> __global__ void k(F f) { f(1); }
struct S {
  int x;
  void m() {
    k<<<1, 1>>>([=, *this] __device__(int) mutable { x++; });
    k<<<1, 1>>>([] __host__ __device__(int i) -> int { return i; });
    auto a = [=] __device__ {};

    auto c = [] __device__ __noinline__(int) {};
  }
};
