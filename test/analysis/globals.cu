// RUN: %verify %s --ignore 'unchecked-*'
// In main, globals start with their initial values; recursion and templates are followed.

#include <vector>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

static int table[32];
static int *neverAllocated, *shared;

static void prepare() { cudaMalloc(&shared, 128); }
static void finish() { cudaFree(shared); }
static void halve(int *values, int count) {
  if (count < 2)
    return;
  fill<<<1, 32>>>(values);
  halve(values, count / 2);
}
static int sum(const int *values, int count) {
  return count == 0 ? 0 : values[0] + sum(values + 1, count - 1);
}

static void launch(int *values) { fill<<<1, 32>>>(values); }
void callersVector(std::vector<int> &values) {
  launch(values.data()); // expect: host-pointer-on-device
}

template <class T> struct NeverUsed {
  NeverUsed() { cudaMallocHost(&data, 64); }
  ~NeverUsed() { cudaFree(data); } // expect: mismatched-free
  T *data;
};
template <class T> void notForFloat(T value) { value.release(); }

int main() {
  fill<<<1, 32>>>(table); // expect: host-pointer-on-device
  cudaMemset(neverAllocated, 0, 128); // expect: unallocated-pointer
  prepare();
  finish();
  fill<<<1, 32>>>(shared); // expect: use-after-free
  int *device;
  cudaMalloc(&device, 128);
  halve(device, 32);
  return sum(device, 32); // expect: device-pointer-on-host
}
