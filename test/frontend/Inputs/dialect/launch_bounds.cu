template <int A, int B> struct N {
  static constexpr int v = A;
};
__global__ void __launch_bounds__(N<128, 2>::v, 2, 4) k() {}
