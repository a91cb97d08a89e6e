__global__ void k(uint3 *p) {
  auto t = threadIdx;
  *p = t;
}
