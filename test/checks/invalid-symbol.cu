// RUN: %verify %kernels/invalid-symbol
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__constant__ float weights[4];
__device__ int counter;
__device__ float *pointer;
__managed__ int shared;
float hostWeights[4];
__global__ void bump(int *value) { ++*value; }

void wrong(const float *host, int *out) {
  cudaMemcpyToSymbol("weights", host, 16); // expect: invalid-symbol: without quotes
  cudaMemcpyToSymbol(&counter, out, 4); // expect: invalid-symbol: pass the variable itself
  cudaMemcpyToSymbol(hostWeights, host, 16); // expect: invalid-symbol
  cudaMemcpyFromSymbol(out, "counter", 4); // expect: invalid-symbol
  cudaMemcpy(weights, host, 16, cudaMemcpyHostToDevice); // expect: invalid-symbol: cudaMemcpyToSymbol
  cudaMemset(&counter, 0, 4); // expect: invalid-symbol
  bump<<<1, 1>>>(&counter); // expect: invalid-symbol
  float *device;
  cudaMalloc(&device, 16);
  cudaMemcpyToSymbol(device, host, 16); // expect: invalid-symbol
  void *address;
  cudaGetSymbolAddress(&address, "counter"); // expect: invalid-symbol
}

// Silent.
template <class T> void set(T &symbol, const void *host) {
  cudaMemcpyToSymbol(symbol, host, sizeof symbol);
}
void right(const float *host, float *device, int *out) {
  cudaMemcpyToSymbol(weights, host, 8, 8);
  cudaMemcpyToSymbol(pointer, &device, sizeof device);
  cudaMemcpyToSymbol((const void *)&counter, out, 4);
  cudaMemcpyFromSymbol(out, shared, 4);
  set(weights, host);
  int *address;
  cudaGetSymbolAddress((void **)&address, counter);
  cudaMemset(address, 0, 4);
  bump<<<1, 1>>>(address);
  bump<<<1, 1>>>(&shared);
}
