// RUN: %verify %kernels/use-after-free
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void fill(int *out) { out[threadIdx.x] = 1; }
__global__ void fillRows(int **rows) { rows[0][threadIdx.x] = 1; }

void everyUse(int *host) {
  int *device, *pinned;
  cudaMalloc(&device, 128);
  cudaMallocHost(&pinned, 128);
  int *alias = device + 4;
  cudaFree(device); // note: released here
  cudaFreeHost(pinned);
  cudaMemcpy(host, device, 128, cudaMemcpyDeviceToHost); // expect: use-after-free
  fill<<<1, 8>>>(alias); // expect: use-after-free
  pinned[0] = 1; // expect: use-after-free
}
void handle(int *out) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  fill<<<1, 32, 0, stream>>>(out); // expect: use-after-free
}
void secondPass() {
  int *device;
  cudaMalloc(&device, 128);
  for (int pass = 0; pass < 2; ++pass) {
    fill<<<1, 32>>>(device); // expect: use-after-free
    cudaFree(device); // expect: double-free
  }
}
void storedOnDevice() {
  int *row, **rows;
  cudaMalloc(&row, 128);
  cudaMalloc(&rows, sizeof row);
  cudaMemcpy(rows, &row, sizeof row, cudaMemcpyHostToDevice);
  cudaFree(row);
  fillRows<<<1, 32>>>(rows); // expect: use-after-free
}
struct Buffer {
  Buffer() { cudaMalloc(&data, 128); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(data); }
  operator int *() const { return data; }
  int *data;
};
void outlivesOwner() {
  int *borrowed = Buffer();
  fill<<<1, 32>>>(borrowed); // expect: use-after-free
}
void inGraph(cudaStream_t stream) {
  int *device;
  cudaGraph_t graph;
  cudaGraphExec_t program;
  cudaMalloc(&device, 128);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(device);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&program, graph);
  cudaFree(device);
  cudaGraphLaunch(program, stream); // expect: use-after-free
}

// Silent.
void grown(int *&device) {
  cudaFree(device);
  cudaMalloc(&device, 256);
  fill<<<1, 64>>>(device);
}
void revivedByNode(cudaGraphExec_t program, int *fromNode, cudaStream_t stream) {
  cudaFree(fromNode);
  cudaGraphLaunch(program, stream);
  fill<<<1, 32, 0, stream>>>(fromNode);
}
int onlyTheHost(int *block) {
  free(block);
  cudaDeviceSynchronize();
  return block[0];
}
void revivedByGraph(cudaStream_t stream, int *host) {
  int *device;
  cudaGraph_t graph;
  cudaGraphExec_t program;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&device, 128, stream);
  fill<<<1, 32, 0, stream>>>(device);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&program, graph);
  cudaGraphLaunch(program, stream);
  cudaFreeAsync(device, stream);
  cudaGraphLaunch(program, stream);
  cudaMemcpyAsync(host, device, 128, cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(device, stream);
}
