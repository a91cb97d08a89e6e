__global__ void k(int *p) {
  *p = __shfl_sync(~0u, 1, 0) + __ballot_sync(~0u, 1) + __activemask() + __match_any_sync(~0u, 1) +
       __dp4a(1, 1, 1) + atomicAdd_block(p, 1) + __syncthreads_count(1) + warpSize;
  dim3 d = threadIdx;
  const uint3 &r = blockIdx;
  __threadfence_system();
}
