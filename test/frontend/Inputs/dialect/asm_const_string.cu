constexpr char m[] = ".rn";
__device__ void f(float a) { asm("add%1.f32 %0,%0,%0;" : "+f"(a) : "C"(m)); }
