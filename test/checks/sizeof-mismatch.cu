// RUN: %verify %kernels/sizeof-mismatch
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

#include <vector>

struct Particle { float x, y, z; int id; };

void wrong(const double *host, int count) {
  float *values;
  double *prices;
  Particle *particles;
  float **rows;
  cudaMalloc(&values, count * sizeof(values)); // expect: sizeof-mismatch: units of 'float*'
  cudaMalloc(&prices, count * sizeof(float)); // expect: sizeof-mismatch: 'prices' holds 'double' (8); use sizeof(double)
  cudaMalloc(&particles, count * sizeof(Particle *)); // expect: sizeof-mismatch
  cudaMalloc(&rows, count * sizeof(float)); // expect: sizeof-mismatch
}
void copyOfPointer(float *device, const float *host) {
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice); // expect: sizeof-mismatch
}
void sizeOfVector(float *device, const std::vector<float> &host) {
  cudaMemcpy(device, host.data(), sizeof host, cudaMemcpyHostToDevice); // expect: sizeof-mismatch
}
void copyOfOtherType(double *device, const double *host, int count) {
  cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice); // expect: sizeof-mismatch
}

// Silent: vectors of the element, types of one size, and bytes.
void castIntoArena(double *arena, const char *host) {
  cudaMemcpy((int *)(arena + 10), host, 9 * sizeof(int), cudaMemcpyHostToDevice);
}
void right(int count) {
  float *values, *same;
  float2 *pairs;
  double *halves;
  unsigned char *bytes;
  Particle **table;
  cudaMalloc(&values, count * sizeof(float4));
  cudaMalloc(&same, count * sizeof(int));
  cudaMalloc(&pairs, 2 * count * sizeof(float));
  cudaMalloc(&halves, count * 2 * sizeof(float));
  cudaMalloc(&bytes, count * sizeof(double));
  cudaMalloc(&table, count * sizeof(void *));
}

// Silent: wider values in a buffer, where this file casts such a pointer to them.
__device__ void advance(unsigned long long *state) { ++*state; }
__global__ void useWider(unsigned *words, short *halves, unsigned short *codes) {
  advance((unsigned long long *)words + threadIdx.x);
  reinterpret_cast<int *>(halves)[threadIdx.x] = 0;
  long *wide = (long *)(codes + 4);
  *wide = 0;
}
void retyped(const unsigned *host, int count) {
  unsigned *words;
  short *halves;
  unsigned short *codes;
  cudaMalloc(&words, count * sizeof(unsigned long long));
  cudaMemcpy(words, host, count * sizeof(unsigned long long), cudaMemcpyHostToDevice);
  cudaMalloc(&halves, count * sizeof(int));
  cudaMalloc(&codes, count * sizeof(long));
}
float firstHalf(double *pair) { return *(float *)pair; }
void notRetyped(int count) {
  unsigned *words;
  int *indices;
  double *prices;
  cudaMalloc(&words, count * sizeof(double)); // expect: sizeof-mismatch
  cudaMalloc(&indices, count * sizeof(unsigned long long)); // expect: sizeof-mismatch
  cudaMalloc(&prices, count * sizeof(float)); // expect: sizeof-mismatch
}
