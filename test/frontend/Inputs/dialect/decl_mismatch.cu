struct S {
  __host__ __device__ int f();
};
int S::f() { return 1; }
