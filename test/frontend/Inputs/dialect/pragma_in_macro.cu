#define UNROLL #pragma unroll
__global__ void clear(int *p) {
  UNROLL
  for (int i = 0; i < 4; ++i)
    p[i] = 0;
}
