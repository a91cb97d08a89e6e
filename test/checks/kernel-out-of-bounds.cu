// RUN: %verify %kernels/kernel-out-of-bounds
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void unguarded(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void guarded(int *out, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count)
    return;
  out[index] = 1;
}
__global__ void neighbour(int *values, int step) {
  values[threadIdx.x] = values[(int)threadIdx.x + step]; // note: the access is here
}
__global__ void tile(int *out) {
  __shared__ int staged[32];
  staged[threadIdx.x] = 1;
  out[threadIdx.x] = staged[0];
}
__global__ void local(int *out) {
  int window[4] = {};
  window[threadIdx.x] = 1;
  out[0] = window[0];
}
__global__ void plane(int *out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = 1;
}
__global__ void strided(int *out, int count) {
  for (int index = threadIdx.x; index <= count; index += blockDim.x)
    out[index] = 1;
}
__global__ void countdown(int *values, int count) {
  for (int index = count - 1; index >= 0; --index)
    values[index] = values[index - 1];
}
__global__ void reduce(int *values) {
  __shared__ int sums[32];
  const unsigned self = threadIdx.x;
  for (unsigned half = 1; half < 32; half *= 2)
    if (self % (2 * half) == 0)
      sums[self] += sums[self + half];
  for (int offset = -1; offset < 0; ++offset)
    values[self + 1 + offset] = sums[0];
  for (int index = 0; index < 100; ++index) {
    values[index] = 0;
    if (index >= 31)
      break;
  }
}
static int *make(int count) {
  int *device;
  cudaMalloc(&device, count * sizeof(int));
  cudaMemset(device, 0, count * sizeof(int));
  return device;
}

void wrong() {
  unguarded<<<2, 64>>>(make(100)); // expect: kernel-out-of-bounds: thread 63 of block 1
  guarded<<<2, 64>>>(make(100), 101); // expect: kernel-out-of-bounds
  neighbour<<<1, 32>>>(make(32), 1); // expect: kernel-out-of-bounds: reads past the end
  neighbour<<<1, 32>>>(make(32), -1); // expect: kernel-out-of-bounds: before the start
  tile<<<1, 64>>>(make(64)); // expect: kernel-out-of-bounds
  local<<<1, 8>>>(make(1)); // expect: kernel-out-of-bounds
  plane<<<dim3(2, 2), dim3(8, 8)>>>(make(100), 10, 11); // expect: kernel-out-of-bounds
  strided<<<1, 32>>>(make(100), 100); // expect: kernel-out-of-bounds
  countdown<<<1, 1>>>(make(10), 10); // expect: kernel-out-of-bounds: before the start
}
__global__ void perBlock(int *sums) {
  if (threadIdx.x == 0)
    sums[blockIdx.x] = 1;
}
__global__ void rows(char *image, size_t pitch) {
  ((float *)(image + blockIdx.x * pitch))[threadIdx.x] = 0;
}
void otherShapes(int argc, char **argv) {
  perBlock<<<4, 64>>>(make(3)); // expect: kernel-out-of-bounds: thread 0 of block 3
  const int count = argc > 1 ? atoi(argv[1]) : 100;
  unguarded<<<(count + 63) / 64, 64>>>(make(count)); // expect: kernel-out-of-bounds
  guarded<<<(count + 63) / 64, 64>>>(make(count), count);
  guarded<<<(count + 64) / 64, 64>>>(make(count), count + 1); // expect: kernel-out-of-bounds
  char *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 200, 10);
  rows<<<10, 200>>>(image, pitch); // expect: kernel-out-of-bounds
  rows<<<10, 64>>>(image, pitch);
}
__global__ void paddedTooFar(int *values, int count) {
  const int none = 0;
  values[0] = int(threadIdx.x) <= count ? values[threadIdx.x] : none;
}
void choice() {
  paddedTooFar<<<1, 64>>>(make(40), 40); // expect: kernel-out-of-bounds
}
void anyLength(int count) {
  guarded<<<(count + 256) / 256, 256>>>(make(count), count + 1); // expect: kernel-out-of-bounds: each length tried
  unguarded<<<(count + 63) / 64, 64>>>(make(count)); // missed: kernel-out-of-bounds
}

// Silent.
__global__ void difference(int *values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= 1 && index < count)
    values[index] -= values[index - 1];
}
__global__ void padded(int *values, int count) {
  const int none = 0;
  values[0] = int(threadIdx.x) < count ? values[threadIdx.x] : none;
}
__global__ void shifted(int *values, unsigned count) {
  const unsigned index = threadIdx.x - 1;
  if (index < count)
    values[index] = 0;
}
__global__ void leaves(int *values, int count) {
  if (int(threadIdx.x) >= count)
    asm volatile("exit;");
  values[threadIdx.x] = 0;
}
void right(int count, int other) {
  shifted<<<1, 64>>>(make(40), 40);
  leaves<<<1, 64>>>(make(40), 40);
  padded<<<1, 64>>>(make(40), 40);
  guarded<<<40, 64>>>(make(other), 2500);
  difference<<<(count + 63) / 64, 64>>>(make(count), count);
  guarded<<<(other + 63) / 64, 64>>>(make(count), other);
  unguarded<<<2, 64>>>(make(128));
  guarded<<<2, 64>>>(make(100), 100);
  guarded<<<(count + 63) / 64, 64>>>(make(count), count);
  neighbour<<<1, 32>>>(make(34) + 1, -1);
  tile<<<1, 32>>>(make(32));
  plane<<<dim3(2, 2), dim3(8, 8)>>>(make(100), 10, 10);
  strided<<<1, 32>>>(make(100), 99);
  reduce<<<1, 32>>>(make(32));
  int *chunks = make(2000);
  for (int chunk = 0; chunk < 20; ++chunk)
    strided<<<1, 32>>>(chunks + chunk * 100, 99);
}
void pastTheirOwnTests() {
  shifted<<<1, 64>>>(make(40), 41); // expect: kernel-out-of-bounds
  leaves<<<1, 64>>>(make(40), 41); // expect: kernel-out-of-bounds
}
