int h();
__host__ __device__ int f() { return h(); }
__global__ void k(int *p) { *p = 1; }
