__device__ unsigned long long t() {
  unsigned long long r;
  asm volatile("mov.u64 %0, %globaltimer;" : "=l"(r));
  return r;
}
