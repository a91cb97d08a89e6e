// RUN: %verify %kernels/by-value-allocation
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <cuda.h>

void plain(float *buffer, int count) { // note: copy of the caller's
  cudaMalloc(&buffer, count * sizeof(float)); // expect: by-value-allocation: take 'buffer' by reference
}

void doubleAddress(float **out) {
  cudaMalloc((void **)&out, 64); // expect: by-value-allocation: pass 'out' and not its address
}

struct Mesh { float *vertices; int count; };
void member(Mesh mesh) {
  cudaMalloc(&mesh.vertices, mesh.count * sizeof(float)); // expect: by-value-allocation: a member of 'mesh'
}

void driver(CUdeviceptr buffer) {
  cuMemAlloc(&buffer, 64); // expect: by-value-allocation
}

void pitched(float *image, size_t *pitch) {
  cudaMallocPitch(&image, pitch, 400, 10); // expect: by-value-allocation
}

template <class T> T *allocate(int count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}
void throughWrapper(int *ids, const int *host) {
  ids = allocate<int>(8); // expect: by-value-allocation
  cudaMemcpy(ids, host, 8 * sizeof(int), cudaMemcpyHostToDevice);
}

// Silent: it is returned, stored, or used as scratch and freed.
float *returned(float *buffer) {
  cudaMalloc(&buffer, 64);
  return buffer;
}
void stored(float *buffer, Mesh &mesh) {
  cudaMalloc(&buffer, 64);
  mesh.vertices = buffer;
}
void scratch(float *buffer) {
  cudaMalloc(&buffer, 64);
  cudaFree(buffer);
}
Mesh returnedRecord(Mesh mesh) {
  cudaMalloc(&mesh.vertices, 64);
  return mesh;
}
void keep(void *);
void givenAway(float *buffer) {
  cudaMalloc(&buffer, 64);
  keep(buffer);
}
void byReference(float *&buffer, float **other) {
  cudaMalloc(&buffer, 64);
  cudaMalloc(other, 64);
}
