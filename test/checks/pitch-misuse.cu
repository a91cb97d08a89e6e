// RUN: %verify %kernels/pitch-misuse
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void byElements(float *image, size_t pitch) {
  image[blockIdx.x * pitch + threadIdx.x] = 0;
}
__global__ void byBytes(float *image, size_t pitch) {
  ((float *)((char *)image + blockIdx.x * pitch))[threadIdx.x] = 0;
}
__global__ void byStride(float *image, int stride) { image[blockIdx.x * stride + threadIdx.x] = 0; }

void wrong(int width, int height) {
  float *host = new float[width * height], *device;
  size_t pitch;
  const size_t row = width * sizeof(float);
  cudaMallocPitch(&device, &pitch, row, height);
  cudaMemcpy2D(device, row, host, row, row, height, cudaMemcpyHostToDevice); // expect: pitch-misuse: as packed
  cudaMemcpy2D(device, pitch, host, pitch, row, height, cudaMemcpyHostToDevice); // expect: pitch-misuse: rows are packed
  cudaMemcpy2D(device, pitch, host, row, width, height, cudaMemcpyHostToDevice); // expect: pitch-misuse: counts elements
  cudaMemcpy(device, host, row * height, cudaMemcpyHostToDevice); // expect: pitch-misuse
  byElements<<<height, width>>>(device, pitch); // expect: pitch-misuse: typed pointer
}
void belowWidth(float *device, const float *host) {
  cudaMemcpy2D(device, 512, host, 100, 400, 10, cudaMemcpyHostToDevice); // expect: pitch-misuse: less than the width
}
void volume(const float *host) {
  cudaPitchedPtr device;
  cudaMalloc3D(&device, make_cudaExtent(10 * sizeof(float), 10, 10));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr((void *)host, 10 * sizeof(float), 10, 10);
  copy.dstPtr = device;
  copy.extent = make_cudaExtent(10, 10, 10);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy); // expect: pitch-misuse: counts elements
}

// Silent.
void packedThroughout(const float *host, int width, int height) {
  float *device;
  size_t unused;
  cudaMallocPitch(&device, &unused, width * sizeof(float), height);
  cudaMemcpy(device, host, width * sizeof(float) * height, cudaMemcpyHostToDevice);
}
void right(const float *host, int width, int height) {
  float *device;
  size_t pitch;
  const size_t row = width * sizeof(float);
  cudaMallocPitch(&device, &pitch, row, height);
  cudaMemcpy2D(device, pitch, host, row, row, height, cudaMemcpyHostToDevice);
  cudaMemset(device, 0, pitch * height);
  byBytes<<<height, width>>>(device, pitch);
  byStride<<<height, width>>>(device, pitch / sizeof(float));
}
