__global__ void k(int *);
template <class T> __global__ void t(T *);
__global__ void k(int *) {}
template <class T> __global__ void t(T *) {}
template __global__ void t<int>(int *);
template <> __global__ void t<char>(char *) {}
struct S {
  template <class T> friend __global__ void t(T *);
  friend __global__ void k(int *);
};
void f() {
  k<<<1, 1>>>(0);
  t<<<1, 1>>>((float *)0);
}
