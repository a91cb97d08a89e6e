// RUN: %verify %kernels/shallow-copy
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <vector>

struct Matrix { int rows; float *cells; };
__global__ void clear(Matrix *matrix) { matrix->cells[threadIdx.x] = 0; }
__global__ void countRows(const Matrix *matrix, int *out) { *out = matrix->rows; }
__global__ void clearRows(float **rows) { rows[blockIdx.x][threadIdx.x] = 0; }

void uploadedStruct(int *out) {
  Matrix host{1, new float[32]}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice); // note: copies the pointer
  countRows<<<1, 1>>>(device, out);
  clear<<<1, 32>>>(device); // expect: shallow-copy
}
void uploadedTable(int count) {
  float **host = new float *[count], **device;
  for (int row = 0; row < count; ++row)
    host[row] = new float[32];
  cudaMalloc(&device, count * sizeof(float *));
  cudaMemcpy(device, host, count * sizeof(float *), cudaMemcpyHostToDevice);
  clearRows<<<count, 32>>>(device); // expect: shallow-copy
}
__constant__ Matrix settings;
__global__ void clearSettings() { settings.cells[threadIdx.x] = 0; }
void uploadedSymbol() {
  Matrix host{1, new float[32]};
  cudaMemcpyToSymbol(settings, &host, sizeof host);
  clearSettings<<<1, 32>>>(); // expect: shallow-copy
}
struct Shape {
  __host__ __device__ virtual float area() const { return 0; }
};
__global__ void measure(const Shape *shape, float *out) { *out = shape->area(); }
void uploadedVirtuals(float *out) {
  Shape host, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  measure<<<1, 1>>>(device, out); // expect: shallow-copy
}
float wayBack() {
  Matrix staged{1}, back, *device;
  cudaMalloc(&staged.cells, 128);
  cudaMalloc(&device, sizeof staged);
  cudaMemcpy(device, &staged, sizeof staged, cudaMemcpyHostToDevice);
  clear<<<1, 32>>>(device);
  cudaMemcpy(&back, device, sizeof back, cudaMemcpyDeviceToHost);
  return back.cells[0]; // expect: shallow-copy
}

// Silent: the pointers are replaced, before the upload or after it.
void cloned() {
  Matrix host{1, new float[32]}, staged = host, *device;
  cudaMalloc(&staged.cells, 128);
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &staged, sizeof host, cudaMemcpyHostToDevice);
  clear<<<1, 32>>>(device);
}
void patched() {
  Matrix host{1, new float[32]}, *device;
  float *cells;
  cudaMalloc(&cells, 128);
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(&device->cells, &cells, sizeof cells, cudaMemcpyHostToDevice);
  clear<<<1, 32>>>(device);
}
__global__ void clearAll(Matrix *all) { all[blockIdx.x].cells[threadIdx.x] = 0; }
void patchedInLoop(int count) {
  Matrix *host = new Matrix[count], *device;
  for (int index = 0; index < count; ++index)
    host[index].cells = new float[32];
  cudaMalloc(&device, count * sizeof(Matrix));
  cudaMemcpy(device, host, count * sizeof(Matrix), cudaMemcpyHostToDevice);
  for (int index = 0; index < count; ++index) {
    float *cells;
    cudaMalloc(&cells, 128);
    cudaMemcpy(&device[index].cells, &cells, sizeof cells, cudaMemcpyHostToDevice);
  }
  clearAll<<<count, 32>>>(device);
}
void tableOfDevicePointers(int count) {
  std::vector<float *> host(count);
  for (float *&row : host)
    cudaMalloc(&row, 128);
  float **device;
  cudaMalloc(&device, count * sizeof(float *));
  cudaMemcpy(device, host.data(), count * sizeof(float *), cudaMemcpyHostToDevice);
  clearRows<<<count, 32>>>(device);
}
