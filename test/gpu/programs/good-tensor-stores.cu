// REQUIRES: sm_90
// RUN: %compile -lcuda
// RUN: %unchanged 1 0 %t
// Fresh buffers are written only by a tensor-map store, a bulk copy and a matrix store, and then
// downloaded.
#include "programs.h"
#include <cuda.h>
#include <mma.h>

__global__ void tiles(const __grid_constant__ CUtensorMap map, int *flat) {
  __shared__ alignas(128) int tile[256];
  tile[threadIdx.x] = GLOBAL_INDEX;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x)
    return;
  unsigned from = __cvta_generic_to_shared(tile);
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),
      "r"(0), "r"(blockIdx.x * 16), "r"(from)
      : "memory");
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;" ::"l"(
                   flat + blockIdx.x * 256),
               "r"(from)
               : "memory");
  asm volatile("cp.async.bulk.commit_group;\ncp.async.bulk.wait_group 0;" ::: "memory");
}

__global__ void matrix(float *c) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> f;
  fill_fragment(f, 2.5f);
  store_matrix_sync(c, f, 16, mem_row_major);
}

int main() {
  int *a, *b;
  float *c;
  CHECK(cudaMalloc(&c, 1024));
  matrix<<<1, 32>>>(c);
  CHECK(cudaGetLastError());
  printHash("c", c, 1024);
  CHECK(cudaMalloc(&a, 4096));
  CHECK(cudaMalloc(&b, 4096));
  CUtensorMap map;
  cuuint64_t size[] = {16, 64}, stride[] = {64};
  cuuint32_t box[] = {16, 16}, step[] = {1, 1};
  CHECK(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, a, size, stride, box, step,
                               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                               CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  tiles<<<4, 256>>>(map, b);
  CHECK(cudaGetLastError());
  printHash("a", a, 4096);
  printHash("b", b, 4096);
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
  CHECK(cudaFree(c));
}
