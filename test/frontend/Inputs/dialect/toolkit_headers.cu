#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda_awbarrier.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
  auto t = cg::tiled_partition<32>(cg::this_thread_block());
  *p = cg::reduce(t, *p, cg::plus<int>());
  cg::this_grid().sync();
  cuda::atomic_ref<int>(*p)++;
#if __CUDA_ARCH__ >= 900
  cg::this_cluster().sync();
  __nv_bfloat16 b = __hadd(__nv_bfloat16(1.f), __nv_bfloat16(1.f));
#endif
}
