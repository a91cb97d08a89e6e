// RUN: %verify %kernels/stream-race
// RUN: %verify %s --ignore leak,unchecked-call,unchecked-launch

__global__ void number(int *slots) { slots[threadIdx.x] = threadIdx.x; }
__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void count(int *total) { atomicAdd(total, 1); }
static cudaStream_t make(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

void producerAndConsumer(int *slots, int *out) {
  cudaStream_t first = make(), second = make();
  number<<<1, 32, 0, first>>>(slots); // note: kernel 'number' writes it
  copy<<<1, 32, 0, second>>>(slots, out); // expect: stream-race
}
void nonBlocking(int *slots) {
  cudaStream_t stream = make(cudaStreamNonBlocking);
  cudaMemset(slots, 0, 128);
  number<<<1, 32, 0, stream>>>(slots); // expect: stream-race: the default stream
}
void overlappingChunks(int *slots) {
  cudaStream_t first = make(), second = make();
  number<<<1, 32, 0, first>>>(slots);
  number<<<1, 32, 0, second>>>(slots + 31); // expect: stream-race
}
void nextPass(int *slots, int *out, int passes) {
  cudaStream_t first = make(), second = make();
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  for (int pass = 0; pass < passes; ++pass) {
    number<<<1, 32, 0, first>>>(slots); // expect: stream-race: reads it
    cudaEventRecord(ready, first);
    cudaStreamWaitEvent(second, ready);
    copy<<<1, 32, 0, second>>>(slots, out);
  }
}

// Silent: the default stream, an event, separate chunks, reads, atomics, and streams not known.
void ordered(int *slots, int *out, int *other, int *total) {
  cudaStream_t first = make(), second = make();
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  cudaMemset(slots, 0, 256);
  number<<<1, 32, 0, first>>>(slots);
  number<<<1, 32, 0, second>>>(slots + 32);
  cudaEventRecord(ready, first);
  cudaStreamWaitEvent(second, ready);
  copy<<<1, 32, 0, second>>>(slots, out);
  copy<<<1, 32, 0, first>>>(slots, other);
  count<<<1, 32, 0, first>>>(total);
  count<<<1, 32, 0, second>>>(total);
  number<<<1, 32>>>(slots);
}
__global__ void tally(int *total) {
  __shared__ int own;
  own = 1;
  atomicAdd(total, own);
}
void sharedIsPrivate(int *total) {
  tally<<<1, 1, 0, make()>>>(total);
  tally<<<1, 1, 0, make()>>>(total);
}
__global__ void columns(int *image, int first) { image[blockIdx.x * 64 + first + threadIdx.x] = 1; }
void interleavedTiles(int *image) {
  columns<<<2, 32, 0, make()>>>(image, 0);
  columns<<<2, 32, 0, make()>>>(image, 32);
}
void pipeline(int *slots, int chunks, int length) {
  cudaStream_t streams[2] = {make(), make()};
  for (int chunk = 0; chunk < chunks; ++chunk)
    number<<<1, length, 0, streams[chunk % 2]>>>(slots + chunk * length);
}
void mayBeOneStream(int *slots, cudaStream_t first, cudaStream_t second) {
  number<<<1, 32, 0, first>>>(slots);
  number<<<1, 32, 0, second>>>(slots);
}
void eitherBranch(int *slots, int size) {
  cudaStream_t first = make(), second = make();
  if (size > 10)
    number<<<1, 32, 0, first>>>(slots);
  else
    number<<<1, 32, 0, second>>>(slots);
}
