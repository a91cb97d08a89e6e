__device__ int a = 1;
__constant__ float c[3] = {1, 2, 3};
__device__ __constant__ int dc;
extern __device__ int e;
template <class T> __device__ T v;
__device__ const char *s = "x";
constexpr __device__ int q = 1;
__device__ int f() {
  static int n;
  static __device__ int m;
  return n + v<int>;
}
__device__ int (*fp)() = f;
namespace n {
inline __device__ int i;
}
