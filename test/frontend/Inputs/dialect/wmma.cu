#include <cuda/barrier>
#include <cuda_fp8.h>
#include <mma.h>
__global__ void k() {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> c;
  nvcuda::wmma::fill_fragment(c, 0.f);
}
