__global__ void k(float *p) {
  *p = sqrt(*p) + rsqrt(*p) + std::abs(*p) + pow(*p, 2) + std::pow(*p, 2.f) + __expf(1) +
       fminf(1, 2) + min(1.f, 2.0) + max(1u, 2) + isnan(*p) + ::isinf(1.0) + signbit(*p) +
       sinpi(1.f) + __saturatef(1) + norm3df(1, 2, 3) + abs(1LL) + __ldg(p) + std::isfinite(*p) +
       llmin(1, 2) + umin(1, 2) + exp10(1.f) + __fdividef(1, 2) + __int_as_float(1);
  __stcs(p, 1.f);
  __nanosleep(1);
  __trap();
  __builtin_assume(p != 0);
  __builtin_assume_aligned(p, 16);
  __isGlobal(p);
  __cvta_generic_to_shared(p);
}
int h() {
  using namespace std;
  time(0);
  return min(1, 2) + max(1., 2.) + rsqrtf(2) + INT_MAX + M_PI + abs(-1.5) + isnan(1.f);
}
