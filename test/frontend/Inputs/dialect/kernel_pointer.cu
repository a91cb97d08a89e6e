__global__ void k(int *) {}
typedef void (*K)(int *);
void f(K p, bool b) {
  p<<<1, 1>>>(0);
  (b ? k : p)<<<1, 1, 0, 0>>>(0);
  auto l = [&] { k<<<1, 1>>>(nullptr); };
  l();
  K a[] = {k};
  a[0]<<<1, 1>>>(0);
  (*p)<<<1, 1>>>(0);
}
