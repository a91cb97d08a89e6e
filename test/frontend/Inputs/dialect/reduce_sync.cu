__global__ void k(unsigned *p) {
  *p = __reduce_add_sync(~0u, *p) + __vimax3_s32(1, 2, 3);
  cudaGridDependencySynchronize();
}
