#ifdef __NVCC__
#define HD __host__ __device__
#else
#define HD
#endif
HD int f() { return 1; }
__global__ void k(int *p) { *p = f(); }
