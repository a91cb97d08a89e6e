struct P {
  int a;
};
__global__ void __cluster_dims__(2, 1, 1) k(const __grid_constant__ P p) {}
