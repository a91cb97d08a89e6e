#include <cub/cub.cuh>
#include <nv/target>
#include <thrust/device_vector.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
__global__ void k(int *p) {
  typedef cub::BlockReduce<int, 128> R;
  __shared__ R::TempStorage t;
  *p = R(t).Sum(*p);
  NV_IF_TARGET(NV_IS_DEVICE, (*p = 1;));
}
int f() {
  thrust::device_vector<int> v(3);
  thrust::sort(v.begin(), v.end(), [] __device__(int a, int b) { return a < b; });
  return thrust::transform_reduce(
      v.begin(), v.end(), [] __host__ __device__(int a) { return a; }, 0, thrust::plus<int>());
}
