__global__ void p() {
  void *q;
  cudaMalloc(&q, 4);
  cudaFree(q);
}
