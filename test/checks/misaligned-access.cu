// RUN: %verify %kernels/misaligned-access
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void wide(float *values) { ((float4 *)values)[threadIdx.x] = float4{}; }
__global__ void rows(float *values, int width) {
  *(float4 *)(values + threadIdx.x * width) = float4{};
}
__global__ void doubles(double *values) { values[threadIdx.x] = 0; }

void wrong() {
  float *values;
  char *arena;
  cudaMalloc(&values, 4096);
  cudaMalloc(&arena, 4096);
  wide<<<1, 8>>>(values + 2); // expect: misaligned-access: 16-byte alignment
  rows<<<1, 8>>>(values, 10); // expect: misaligned-access
  doubles<<<1, 8>>>((double *)(arena + 3 * sizeof(int))); // expect: misaligned-access: 8-byte alignment
}

// Silent.
__global__ void ifAligned(float *values) {
  if ((size_t)values % 16 == 0)
    *(float4 *)values = float4{};
}
void right() {
  float *values;
  cudaMalloc(&values, 4096);
  wide<<<1, 8>>>(values + 4);
  rows<<<1, 8>>>(values, 12);
  ifAligned<<<1, 1>>>(values + 1);
}
