// Memory spaces reach the analysis, though Clang never sees them while it parses.
// RUN: not %cuvet check %s | FileCheck %s --implicit-check-not='{{error|warning}}:'

__device__ int *onDevice;
__constant__ float table[4];
__managed__ int counter;
template <class T> __device__ T instance;
int onHost;

void upload(int value) {
  counter = value;
  (void)cudaMemcpyToSymbol(counter, &value, sizeof value);
  (void)cudaMemcpyToSymbol(table, &value, sizeof value);
  (void)cudaMemcpyToSymbol(onDevice, &value, sizeof value);
  (void)cudaMemcpyToSymbol(instance<int>, &value, sizeof value);
  // CHECK: spaces.cu:[[@LINE+1]]:{{.*}} error: {{.*}}[invalid-symbol]
  (void)cudaMemcpyToSymbol(onHost, &value, sizeof value);
}
