// RUN: %verify %kernels/mismatched-free
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>
#include <memory>
#include <vector>

void everyPair() {
  float *device, *pinned, *managed, stack[4];
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMalloc(&device, 64);
  cudaMallocHost(&pinned, 64); // note: allocated here
  cudaMallocManaged(&managed, 64);
  cudaMallocArray(&array, &format, 16);
  free(device); // expect: mismatched-free: use cudaFree
  cudaFree(pinned); // expect: mismatched-free: use cudaFreeHost
  delete[] managed; // expect: mismatched-free
  cudaFree(array); // expect: mismatched-free: use cudaFreeArray
  cudaFree(malloc(64)); // expect: mismatched-free: use free
  cudaFreeHost(new float[4]); // expect: mismatched-free
  cudaFree(stack); // expect: mismatched-free
}
void interior() {
  float *device;
  cudaMalloc(&device, 64);
  cudaFree(device + 4); // expect: mismatched-free: 16 bytes into
}
void owned() {
  std::vector<float> host(4);
  cudaFreeHost(host.data()); // expect: mismatched-free: its owner
}
void defaultDeleter() {
  float *device;
  cudaMalloc(&device, 64);
  std::unique_ptr<float> owner(device);
} // expect: mismatched-free
struct HostDeleter {
  void operator()(float *buffer) const { cudaFreeHost(buffer); }
};
void onlyIfWanted(bool wanted) {
  float *device = nullptr;
  if (wanted)
    cudaMalloc(&device, 64);
  std::unique_ptr<float, HostDeleter> owner(device), none;
} // expect: mismatched-free
void sharedDefaultDeleter() {
  float *device;
  cudaMalloc(&device, 64);
  std::shared_ptr<float> owner(device); // expect: mismatched-free: default deleter
}
void tableNotEntries(int count) {
  float **table = (float **)malloc(count * sizeof(float *));
  for (int index = 0; index < count; ++index)
    cudaMalloc(&table[index], 64);
  cudaFree(table); // expect: mismatched-free
}
class Staging {
public:
  Staging() { cuMemAllocHost(&bytes, 64); }
  ~Staging() {
    free(bytes); // expect: mismatched-free: use cuMemFreeHost
  }

private:
  void *bytes;
};

// Silent: the flag that chose the allocator chooses the deallocator.
static void *obtain(bool pinned) {
  void *made;
  if (pinned)
    cudaMallocHost(&made, 64);
  else
    made = malloc(64);
  return made;
}
static void giveBack(void *buffer, bool pinned) {
  if (pinned)
    cudaFreeHost(buffer);
  else
    free(buffer);
}
void byFlag(bool pinned) {
  giveBack(obtain(pinned), pinned);
  giveBack(obtain(true), true);
  giveBack(obtain(false), false);
}
void eitherApi() {
  void *device;
  cudaMalloc(&device, 64);
  cuMemFree((CUdeviceptr)device);
}
