template <class F> __global__ void k(F f) { f(1); }
void g() {
  k<<<1, 1>>>([] __device__(int) {});
}
