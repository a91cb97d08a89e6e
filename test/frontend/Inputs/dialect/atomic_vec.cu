__global__ void k(float2 *p) { atomicAdd(p, make_float2(1, 1)); }
