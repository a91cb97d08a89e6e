__device__ void f(float *p, unsigned short h, double d, unsigned a) {
  float x;
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; ld.f32 %0,[%2]; }"
      : "=f"(x)
      : "r"(a), "l"(p), "h"(h), "d"(d), "n"(3));
  asm volatile("mov.u32 %0, %laneid;" : "=r"(a));
  asm volatile("bar.sync 0;" ::: "memory");
  asm("mov.u32 %0, %%clock;" : "=r"(a));
  asm volatile("st.u32 [%1], %0;" ::"r"(a) "l"(p) : "memory");
  asm("add.f32 %0,%0,%0;" : "+f"(x));
  asm("exit;");
  asm("{ mov.b32 %0, {%1,%1}; }" : "=r"(a) : "h"(h));
}
template <int N> __device__ void g() { asm volatile("cp.async.wait_group %0;" ::"n"(N)); }
__global__ void k() {
  g<1>();
  f(0, 0, 0, 0);
}
