// RUN: %verify %kernels/unset-out-parameter
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

static void forgets(float **out) { // note: nothing is written
  float *made;
  cudaMalloc(&made, 64); // note: goes elsewhere
}
void copiesInto(const float *host) {
  float *buffer;
  forgets(&buffer);
  cudaMemcpy(buffer, host, 64, cudaMemcpyHostToDevice); // expect: unset-out-parameter
}

__global__ void clear(int *slots) { slots[threadIdx.x] = 0; }
static void forgetsReference(int *&out) {
  int *made;
  cudaMalloc(&made, 128);
}
void launches() {
  int *slots = nullptr;
  forgetsReference(slots);
  clear<<<1, 32>>>(slots); // expect: unset-out-parameter
}

// Silent: it is written, by the function or by one that it calls.
static void inner(float **out) { cudaMalloc(out, 64); }
static void outer(float **out) { inner(out); }
static bool onSuccess(float **out) {
  float *made;
  if (cudaMalloc(&made, 64) != cudaSuccess)
    return false;
  *out = made;
  return true;
}
void written() {
  float *first, *second;
  outer(&first);
  cudaMemset(first, 0, 64);
  if (onSuccess(&second))
    cudaMemset(second, 0, 64);
}
