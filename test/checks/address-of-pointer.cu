// RUN: %verify %kernels/address-of-pointer
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <vector>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

void everyCall(int *host) {
  int *device;
  cudaMalloc(&device, 128); // note: 'device' gets device memory
  cudaMemcpy(&device, host, 128, cudaMemcpyHostToDevice); // expect: address-of-pointer
}
void download(int *host) {
  int *device;
  cudaMalloc(&device, 128);
  cudaMemcpy(host, &device, 128, cudaMemcpyDeviceToHost); // expect: address-of-pointer
}
void hostOperand(const int *device) {
  int *host = (int *)malloc(128);
  cudaMemcpy(&host, device, 128, cudaMemcpyDeviceToHost); // expect: address-of-pointer
}
void cleared() {
  int *device;
  cudaMalloc(&device, 128);
  cudaMemset(&device, 0, 128); // expect: address-of-pointer
}
void freed() {
  int *device;
  cudaMalloc(&device, 128);
  cudaFree(&device); // expect: address-of-pointer
}
void launched() {
  int *device;
  cudaMalloc(&device, 128);
  fill<<<1, 32>>>((int *)&device); // expect: address-of-pointer
}
static void upload(int **out, const int *host) {
  cudaMalloc(out, 128);
  cudaMemcpy(out, host, 128, cudaMemcpyHostToDevice); // expect: address-of-pointer
}
void undereferenced(const int *host) {
  int *device;
  upload(&device, host);
}
void slotOfTable(const float *host, int gpus, size_t bytes) {
  float **table = (float **)malloc(gpus * sizeof(float *));
  for (int gpu = 0; gpu < gpus; ++gpu)
    cudaMalloc(&table[gpu], bytes);
  for (int gpu = 0; gpu < gpus; ++gpu)
    cudaMemcpy(&table[gpu], host, bytes, cudaMemcpyHostToDevice); // expect: address-of-pointer
}
void parameter(float *device, const float *host, int count) {
  cudaMemcpy(&device, host, count * sizeof(float), cudaMemcpyHostToDevice); // expect: address-of-pointer
}
static void fetch(std::vector<int> &into, const int *device, size_t bytes) {
  cudaMemcpy(&into, device, bytes, cudaMemcpyDeviceToHost); // expect: address-of-pointer: 'into.data()'
}
void ofVector(int *device, int count) {
  std::vector<int> host(count);
  cudaMemcpy(device, &host, count * sizeof(int), cudaMemcpyHostToDevice); // expect: address-of-pointer: 'host.data()'
  fetch(host, device, 16);
}

// Silent: a pointer's own bytes, address arithmetic, and tables.
struct List { int count; int *items; };
__device__ int *shared;
void ownBytes(int *host) {
  int *device;
  List *list;
  cudaMalloc(&device, 128);
  cudaMalloc(&list, sizeof(List));
  cudaMemcpy(&list->items, &device, sizeof device, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(shared, &device, sizeof(int *));
  cudaMemcpy(&device[4], host, 16, cudaMemcpyHostToDevice);
  int *back;
  cudaMemcpy(&back, &list->items, sizeof back, cudaMemcpyDeviceToHost);
}
void table() {
  int *rows[4], **onDevice;
  for (int *&row : rows)
    cudaMalloc(&row, 128);
  cudaMalloc(&onDevice, sizeof rows);
  cudaMemcpy(onDevice, &rows[0], sizeof rows, cudaMemcpyHostToDevice);
  cudaMemcpy(onDevice, &rows, sizeof rows, cudaMemcpyHostToDevice);
}
struct vector { float x, y, z; };
void notOfVector(void *device, vector point) {
  std::vector<int> host(4);
  cudaMemcpy(device, &host[0], 4 * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(device, &point, 3 * sizeof(float), cudaMemcpyHostToDevice);
}
