[[nodiscard]] __device__ int f();
__device__ [[nodiscard]] int g();
__host__ __device__ [[deprecated]] inline void h() {}
template <class T> __device__ __forceinline__ [[nodiscard]] T i() { return 0; }
