// RUN: %verify %kernels/host-pointer-on-device
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch
#include <vector>

__global__ void scale(float *values) { values[threadIdx.x] *= 2; }
__device__ float first(const float *values) { return values[0]; }
__global__ void indirect(const float *in, float *out) { *out = first(in); }
__global__ void unused(float *, float *out) { *out = 0; }

void everySpace(float *out) {
  float stack[32] = {};
  std::vector<float> vector(32);
  scale<<<1, 32>>>(stack); // expect: host-pointer-on-device
  scale<<<1, 32>>>(new float[32]); // expect: host-pointer-on-device
  scale<<<1, 32>>>(vector.data()); // expect: host-pointer-on-device
  indirect<<<1, 1>>>(stack, out); // expect: host-pointer-on-device
  cudaMemset(stack, 0, sizeof stack); // expect: host-pointer-on-device
  unused<<<1, 1>>>(stack, out);
}

struct View { float *data; int count; };
__global__ void clear(View view) { view.data[threadIdx.x] = 0; }
void field() {
  View view{(float *)malloc(128), 32};
  clear<<<1, 32>>>(view); // expect: host-pointer-on-device
}

__global__ void byReference(const int &count, int *out) { *out = count; }
void reference(int *out) {
  int count = 3;
  byReference<<<1, 1>>>(count, out); // expect: host-pointer-on-device
}

template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
struct Solver {
  float *cells;
  void step() {
    each<<<1, 32>>>([=] __device__(int index) { cells[index] = 0; }); // expect: host-pointer-on-device: follows 'this'
  }
  void stepCopy() {
    each<<<1, 32>>>([*this] __device__(int index) { cells[index] = 0; });
  }
};
void capturedThis() {
  Solver solver;
  cudaMalloc(&solver.cells, 128);
  solver.stepCopy();
  solver.step();
}

// Silent: pinned, registered and managed memory, whatever it is called.
void reachable() {
  float *h_pinned, *h_managed, *h_registered = (float *)malloc(128), *mapped;
  cudaMallocHost(&h_pinned, 128);
  cudaMallocManaged(&h_managed, 128);
  cudaHostRegister(h_registered, 128, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, h_registered, 0);
  scale<<<1, 32>>>(h_pinned);
  scale<<<1, 32>>>(h_managed);
  scale<<<1, 32>>>(h_registered);
  scale<<<1, 32>>>(mapped);
}
struct Managed {
  void *operator new(size_t bytes) {
    void *made;
    cudaMallocManaged(&made, bytes);
    return made;
  }
};
struct Samples : Managed { float values[32]; };
void ownOperatorNew() { scale<<<1, 32>>>((new Samples)->values); }

// Silent: code that asks what kind of memory it has.
__global__ void setOne(int *value) { *value = 1; }
static bool isOnDevice(const void *pointer) {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type == cudaMemoryTypeDevice;
}
static void setAnywhere(int *value) {
  if (isOnDevice(value))
    setOne<<<1, 1>>>(value);
  else
    *value = 1;
}
void eitherKind() {
  int onHost, other, *onDevice;
  cudaMalloc(&onDevice, sizeof(int));
  setAnywhere(&onHost);
  setAnywhere(onDevice);
  setOne<<<1, 1>>>(&other); // expect: host-pointer-on-device
}
