// RUN: %verify %kernels/double-free
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <memory>

static void release(void *buffer) { cudaFree(buffer); } // note: first released here

void twice() {
  float *buffer;
  cudaMalloc(&buffer, 64);
  release(buffer);
  cudaFree(buffer); // expect: double-free
}
void parameter(float *buffer) {
  cudaFree(buffer);
  cudaFree(buffer); // expect: double-free
}
void handle() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  cudaStreamDestroy(stream); // expect: double-free
}
void inLoop(int passes) {
  float *buffer;
  cudaMalloc(&buffer, 64);
  for (int pass = 0; pass < passes; ++pass)
    cudaFree(buffer); // expect: double-free
}
void onErrorPath(bool failed) {
  float *buffer;
  cudaMalloc(&buffer, 64);
  if (failed)
    cudaFree(buffer);
  cudaFree(buffer); // expect: double-free
}
struct Deleter {
  void operator()(float *buffer) const { cudaFree(buffer); }
};
void ownerFreesToo() {
  float *buffer;
  cudaMalloc(&buffer, 64);
  std::unique_ptr<float, Deleter> owner(buffer);
  cudaFree(buffer);
} // expect: double-free

// Silent.
void cleared(bool early) {
  float *buffer;
  cudaMalloc(&buffer, 64);
  if (early) {
    cudaFree(buffer);
    buffer = nullptr;
  }
  cudaFree(buffer);
}
void reallocated(int passes) {
  float *buffer;
  for (int pass = 0; pass < passes; ++pass) {
    cudaMalloc(&buffer, 64);
    cudaFree(buffer);
  }
}
void released() {
  float *buffer;
  cudaMalloc(&buffer, 64);
  std::unique_ptr<float, Deleter> owner(buffer);
  cudaFree(owner.release());
}
void thenExit(bool failed) {
  float *buffer;
  cudaMalloc(&buffer, 64);
  std::unique_ptr<float, Deleter> owner(buffer);
  if (failed) {
    cudaFree(buffer);
    exit(1);
  }
}
void eachOfTable(float **table, int count) {
  for (int index = 0; index < count; ++index)
    cudaFree(table[index]);
}

// Silent: a release that is repeated only once it has failed.
#define THRICE(call) if (call != cudaSuccess) printf("%s %d", cudaGetErrorString(call), call)
void repeated(void *block) { THRICE(cudaFree(block)); }
void repeatedAndAgain(void *block) {
  if (cudaFree(block) != cudaSuccess)
    return;
  cudaFree(block); // expect: double-free
}

static int failsAtLine(float *buffer, int count) {
  if (count <= 16)
    return 0;
  cudaFree(buffer);
  return __LINE__;
}
int passesLineOn() {
  float *buffer = nullptr;
  cudaMalloc(&buffer, 64);
  if (const int line = failsAtLine(buffer, 32))
    return line;
  cudaFree(buffer);
  return 0;
}
