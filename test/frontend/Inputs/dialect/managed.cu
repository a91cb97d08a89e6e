__managed__ int x;
__device__ __managed__ int y;
int f() { return x + y; }
