void f(int n) {
  dim3 g{n, n};
  float2 v = {n, n};
}
