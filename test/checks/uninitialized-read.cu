// RUN: %verify %kernels/uninitialized-read
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void fill(int *out) { out[threadIdx.x] = 1; }
__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void add(int *sums) { sums[threadIdx.x] += 1; }
__global__ void clearThenAdd(int *sums) {
  sums[threadIdx.x] = 0;
  sums[threadIdx.x] += 1;
}
__global__ void blend(int *out, int weight) {
  out[threadIdx.x] = weight == 0 ? 1 : weight * out[threadIdx.x];
}
static int *make() {
  int *device;
  cudaMalloc(&device, 128);
  return device;
}

void wrong(int *host, int *out) {
  cudaMemcpy(host, make(), 128, cudaMemcpyDeviceToHost); // expect: uninitialized-read
  copy<<<1, 32>>>(make(), out); // expect: uninitialized-read
  add<<<1, 32>>>(make()); // expect: uninitialized-read
}

// Silent: something writes it first, or may.
void prepare(int *);
__device__ int total;
__global__ void count() { atomicAdd(&total, 1); }
__global__ void scale(int *out, float beta) { out[0] = beta != 0.f ? beta * out[0] : 1; }
void floatGuard() { scale<<<1, 1>>>(make(), 0.f); }
static void fillThenAdd(int *whole, int *part) {
  fill<<<1, 32>>>(whole);
  add<<<1, 16>>>(part);
}
void aliasedParameters() {
  int *device = make();
  fillThenAdd(device, device + 16);
}
__global__ void fromShared(int *out) {
  extern __shared__ int staged[];
  out[0] = staged[0];
}
void sharedMemory(int *out) { fromShared<<<1, 1, 4>>>(out); }
void bandwidthAndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  cudaMemcpy(make(), make(), 128, cudaMemcpyDeviceToDevice);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add<<<1, 32, 0, stream>>>(make());
  cudaStreamEndCapture(stream, graph);
}
void right(int *host, int *out, bool upload) {
  int *filled = make(), *elsewhere = make(), *maybe = make();
  fill<<<1, 32>>>(filled);
  copy<<<1, 32>>>(filled, out);
  clearThenAdd<<<1, 32>>>(make());
  blend<<<1, 32>>>(make(), 0);
  prepare(elsewhere);
  add<<<1, 32>>>(elsewhere);
  if (upload)
    cudaMemcpy(maybe, host, 128, cudaMemcpyHostToDevice);
  add<<<1, 32>>>(maybe);
  count<<<1, 32>>>();
}
