// nvcc needs no `template` keyword before a number in angle brackets.
template <class T> struct Tile {
  template <int size> __device__ T at(int) const { return T(); }
};
template <class T> __device__ T second(Tile<T> tile) { return tile.at<4>(1); }
__global__ void kernel(float *out) { *out = second(Tile<float>()); }
