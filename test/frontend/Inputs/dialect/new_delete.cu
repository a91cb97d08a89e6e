#include <new>
void *operator new(size_t n) { return malloc(n); }
void operator delete(void *p) noexcept { free(p); }
struct B {
  __device__ virtual ~B() {}
};
__global__ void k(void *m) {
  delete new B;
  new (m) B;
  int *p = (int *)malloc(4);
  free(p);
  printf("%d", 1);
  assert(p);
  memcpy(p, m, 4);
  clock();
  clock64();
}
